const VOCABULARY = 50_000;
const LOTS = 1 << 19;
const COMMON =
  'the to a and of in is it that for this with file test function error value return request session should when because token cache index build type config user'.split(
    ' ',
  );
const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe ri so tu va we xi yo zu str ing er ant'.split(' ');

/** Seeded text whose words are as unevenly common as in real writing. */
export class Words {
  private state = 1;
  private readonly vocabulary = Array.from({ length: VOCABULARY }, (_, rank) => COMMON[rank] ?? spell(rank));

  /** By Zipf's law, a rank's share is its reciprocal. */
  private readonly lots = Array.from(
    { length: LOTS },
    (_, lot) => this.vocabulary[Math.floor(VOCABULARY ** (lot / LOTS)) - 1] ?? '',
  );

  word(): string {
    return this.lots[Math.floor(this.random() * LOTS)] ?? '';
  }

  prose(bytes: number): string {
    let text = '';
    while (text.length < bytes) text += this.word() + (this.random() < 0.08 ? '. ' : ' ');
    return text.trim();
  }

  code(bytes: number): string {
    const name = (): string => identifierFrom(this.word());
    let text = '';
    for (let line = 1; text.length < bytes; line++) {
      const kind = this.random();
      if (kind < 0.4)
        text += `${line}\t  const ${name()} = await ${this.word()}.${name()}("${this.word()}");\n`;
      else if (kind < 0.6) text += `${line}\t  if (!${this.word()}_${this.word()}) return ${line * 7};\n`;
      else text += `${line}\t  // ${this.prose(40)}\n`;
    }
    return text;
  }

  private random(): number {
    return ((this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) | 0) >>> 0) / 2 ** 32;
  }
}

/** Names recur in code as words do in prose, so a word always gives the same one. */
function identifierFrom(word: string): string {
  const noun = COMMON[word.length + 10] ?? 'id';
  return word + noun.charAt(0).toUpperCase() + noun.slice(1);
}

function spell(rank: number): string {
  const syllable = SYLLABLES[rank % SYLLABLES.length] ?? '';
  return rank < SYLLABLES.length ? syllable : spell(Math.floor(rank / SYLLABLES.length)) + syllable;
}

const VOCABULARY = 50_000;
/** The share of a file's lines that it has had before, so that it compresses as code does. */
const REPEATED_LINES = 0.5;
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
    const lines: string[] = [];
    for (let length = 0; length < bytes;) {
      const again = this.random() < REPEATED_LINES && lines[Math.floor(this.random() * lines.length)];
      const line = again || this.lineOfCode(lines.length);
      length += line.length;
      lines.push(line);
    }
    return lines.join('');
  }

  private lineOfCode(number: number): string {
    const name = (): string => identifierFrom(this.word());
    const kind = this.random();
    if (kind < 0.4) return `    const ${name()} = await ${this.word()}.${name()}("${this.word()}");\n`;
    if (kind < 0.6) return `    if (!${this.word()}_${this.word()}) return ${number * 7};\n`;
    return kind < 0.8 ? `    // ${this.prose(40)}\n` : '    });\n\n';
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

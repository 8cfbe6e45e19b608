// Writers that share a file may lose the line break between two records, and one that dies leaves half a record
// for the next to write after.
const [OPEN, CLOSE, QUOTE, BACKSLASH] = Buffer.from('{}"\\');
const BOM = Buffer.from('\uFEFF');
/** After one of these an object is a part of something else. */
const INSIDE = Buffer.from(':,[');

/**
 * The whole objects at the start and end of a line, in order, with one undefined for whatever lies between.
 * `parse` gives undefined for what is not JSON.
 */
export async function joinedRecords(
  line: Buffer,
  parse: (bytes: Buffer) => Promise<unknown>,
): Promise<unknown[]> {
  const leading: unknown[] = [];
  let start = skipBlank(line, line.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0, 1);
  while (line[start] === OPEN) {
    const end = partnerOf(line, start, 1);
    const value = end && (await parse(line.subarray(start, end + 1)));
    if (!end || !value) break;
    leading.push(value);
    start = skipBlank(line, end + 1, 1);
  }
  if (start === line.length && leading.length > 0) return leading;
  // It may be a line of one larger document.
  if (line[start] !== OPEN) return [undefined];

  const rest = line.subarray(start);
  const trailing: unknown[] = [];
  for (let end = skipBlank(rest, rest.length - 1, -1); rest[end] === CLOSE;) {
    const opening = partnerOf(rest, end, -1);
    // Empty braces are JSON even in the middle of a text.
    if (!opening || rest[skipBlank(rest, opening + 1, 1)] !== QUOTE) break;
    const bytes = rest.subarray(opening, end + 1);
    end = skipBlank(rest, opening - 1, -1);
    const value = INSIDE.includes(rest[end] ?? 0) ? undefined : await parse(bytes);
    if (!value) break;
    trailing.push(value);
  }
  return [...leading, undefined, ...trailing.reverse()];
}

/** A crash can also leave zero bytes, where room was made and never written. */
function skipBlank(line: Buffer, from: number, step: 1 | -1): number {
  let at = from;
  while ((line[at] ?? Infinity) <= 0x20) at += step;
  return at;
}

/** Where the brace that matches this one is, looking forwards or backwards. */
function partnerOf(line: Buffer, from: number, step: 1 | -1): number | undefined {
  let depth = 0;
  for (let at = from; at >= 0 && at < line.length; at += step) {
    const byte = line[at];
    if (byte === QUOTE) at = otherQuote(line, at, step);
    else if (byte === OPEN || byte === CLOSE) depth += byte === line[from] ? 1 : -1;
    if (at === -1) return undefined;
    if (depth === 0) return at;
  }
  return undefined;
}

function otherQuote(line: Buffer, from: number, step: 1 | -1): number {
  for (let at = from; ;) {
    at = step === 1 ? line.indexOf('"', at + 1) : at === 0 ? -1 : line.lastIndexOf('"', at - 1);
    let backslashes = 0;
    while (line[at - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}

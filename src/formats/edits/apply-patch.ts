// The `*** Begin Patch` format of OpenAI's models. It has no line numbers, and its tool matches loosely and
// adds a missing last line end, so it cannot be followed backwards.
import { parseJson } from '../../tree/json';
import { type Crossing, type Edit, MISFIT } from './edit';

const PATCH = /\*\*\* Begin Patch\n([^]*)\n\*\*\* End Patch/;
const SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?([^]*)/;
const AT_THE_END = '*** End of File';
/** Where a shell reads the patch as it stands, and runs nothing else. */
const ALONE = /^\s*(apply_patch\s*<<\s*(['"])(\w+)\2\n)?\*\*\* Begin Patch\n[^]*\n\*\*\* End Patch\s*\3\s*$/;

/** A patch is the tool's whole input, or one of its arguments. Undefined where it is part of a longer command. */
export function editsInPatch(input: string): Edit[] | undefined {
  const parsed = parseJson(input) ?? input;
  const values: unknown[] = typeof parsed === 'object' ? Object.values(parsed).flat() : [parsed];
  const text = values.find((value): value is string => typeof value === 'string' && ALONE.test(value));
  const sections = PATCH.exec(text ?? '')?.[1]?.split(/\n(?=\*\*\* \w+ File: )/);
  return sections?.flatMap((section): Edit[] => {
    const [, kind, named, movedTo, body = ''] = SECTION.exec(section) ?? [];
    const path = named?.trim();
    if (!path) return [];
    if (kind === 'Delete') return [{ path, after: null }];
    if (kind === 'Update')
      return [{ path, movedTo: movedTo?.trim(), forwards: updating(body), hunks: `${body}\n` }];
    const added = body.split('\n').filter((line) => line.startsWith('+'));
    return [{ path, mayCreate: true, after: added.map((line) => `${line.slice(1)}\n`).join('') }];
  });
}

function updating(body: string): Crossing {
  return (text) => {
    // Versions differ in what they do with other line ends.
    if (text.includes('\r')) return undefined;
    const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
    let from = 0;
    for (const chunk of body.split(/\n(?=@@)/)) {
      const marked = chunk.split('\n');
      const landmark = marked[0]?.startsWith('@@') ? marked.shift()?.slice(3) : undefined;
      if (landmark) from = lines.indexOf(landmark, from) + 1;
      const side = (sign: string): string[] =>
        marked.filter((line) => [sign, ' ', ''].includes(line.charAt(0))).map((line) => line.slice(1));
      const [old, next] = [side('-'), side('+')];
      if ((landmark && from === 0) || old.length === 0) return undefined;

      const first = marked.includes(AT_THE_END) ? lines.length - old.length : from;
      const at = lines.findIndex(
        (_, start) => start >= first && old.every((line, index) => lines[start + index] === line),
      );
      if (at === -1) return MISFIT;
      lines.splice(at, old.length, ...next);
      from = at + next.length;
    }
    return lines.at(-1) === '' ? lines.join('\n') : lines.map((line) => `${line}\n`).join('');
  };
}

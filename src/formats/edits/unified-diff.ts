import { parsePatch, reversePatch, type StructuredPatch } from 'diff';
import { type Crossing, type Edit, MISFIT } from './edit';

/** Both ways across a diff, which has to fit at the very lines that it names. */
export function crossingsOf(diff: string): Pick<Edit, 'forwards' | 'backwards' | 'hunks'> {
  try {
    const [patch] = parsePatch(diff);
    if (!patch || (diff.trim() && patch.hunks.length === 0)) return { hunks: diff };
    return { forwards: applying(patch), backwards: applying(reversePatch(patch)), hunks: diff };
  } catch {
    return { hunks: diff };
  }
}

function applying({ hunks }: StructuredPatch): Crossing {
  return (text) => {
    const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
    const parts: string[] = [];
    let done = 0;
    for (const hunk of hunks) {
      const [start, old] = [hunk.oldStart - 1, sideOf(hunk.lines, '-')];
      if (!(start >= done && start <= lines.length)) return MISFIT;
      if (old.some((line, index) => lines[start + index] !== line)) return MISFIT;
      parts.push(lines.slice(done, start).join(''), sideOf(hunk.lines, '+').join(''));
      done = start + old.length;
    }
    return parts.join('') + lines.slice(done).join('');
  };
}

/** One side's lines, each with its line end. */
function sideOf(lines: string[], sign: '-' | '+'): string[] {
  return lines.flatMap((line, index) =>
    [sign, ' ', ''].includes(line.charAt(0))
      ? line.slice(1) + (lines[index + 1]?.startsWith('\\') ? '' : '\n')
      : [],
  );
}

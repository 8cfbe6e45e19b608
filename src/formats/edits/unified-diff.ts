import { parsePatch } from 'diff';
import * as z from 'zod';
import { type Crossing, type Edit, MISFIT } from './edit';
import { undoingAnywhere } from './shifted';

/** Git has a side with no lines start at 0, and others at 1. */
const start = z.int().transform((line) => Math.max(1, line));
export const hunk = z.object({ oldStart: start, newStart: start, lines: z.array(z.string()) });
export type Hunk = z.infer<typeof hunk>;

export type Crossings = Record<'forwards' | 'backwards' | 'backwardsAnywhere', Crossing>;
type Sign = '-' | '+';

export function crossingsOf(diff: string): Partial<Crossings> & Pick<Edit, 'hunks'> {
  try {
    const [patch] = parsePatch(diff);
    if (!patch || (diff.trim() && patch.hunks.length === 0)) return { hunks: diff };
    return { ...crossingsOver(patch.hunks), hunks: diff };
  } catch {
    return { hunks: diff };
  }
}

/** `forwards` and `backwards` have to fit at the very lines that the hunks name. */
export const crossingsOver = (hunks: Hunk[]): Crossings => ({
  forwards: applying(hunks, '-', '+'),
  backwards: applying(hunks, '+', '-'),
  backwardsAnywhere: undoingAnywhere(hunks),
});

function applying(hunks: Hunk[], from: Sign, to: Sign): Crossing {
  return (text) => {
    const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
    const parts: string[] = [];
    let done = 0;
    for (const hunk of hunks) {
      const [start, old] = [(from === '-' ? hunk.oldStart : hunk.newStart) - 1, sideOf(from, hunk.lines)];
      if (!(start >= done && start <= lines.length)) return MISFIT;
      if (old.some((line, index) => lines[start + index] !== line)) return MISFIT;
      parts.push(lines.slice(done, start).join(''), sideOf(to, hunk.lines).join(''));
      done = start + old.length;
    }
    return parts.join('') + lines.slice(done).join('');
  };
}

/** One side's lines, each with its line end. */
export function sideOf(sign: Sign, lines: string[]): string[] {
  return lines.flatMap((line, index) =>
    [sign, ' ', ''].includes(line.charAt(0))
      ? line.slice(1) + (lines[index + 1]?.startsWith('\\') ? '' : '\n')
      : [],
  );
}

export const linesOn = (sign: Sign, lines: string[]): string[] =>
  sideOf(sign, lines).map((line) => line.replace(/\n$/, ''));

export function textOf(hunks: Hunk[]): string | undefined {
  const range = (start: number, { lines }: Hunk, sign: Sign): string => {
    const count = sideOf(sign, lines).length;
    return `${sign}${count === 0 ? start - 1 : start},${count}`;
  };
  const texts = hunks.map(
    (it) => `@@ ${range(it.oldStart, it, '-')} ${range(it.newStart, it, '+')} @@\n${it.lines.join('\n')}\n`,
  );
  return texts.join('') || undefined;
}

import type { Session } from '../../sessions/session';
import { ALTERED_CONTENT } from '../../store/packed';

/** What a copy lacks because its session is damaged. Ask after copying: bodies are checked as they are read. */
export function damageNotes({ id, journal: { index }, importWarnings }: Session, copy: string): string[] {
  const problems = [
    ...importWarnings.filter((it) => it === ALTERED_CONTENT),
    ...(index.isDamaged ? index.problems : []),
  ];
  if (problems.length === 0) return [];
  return [`Session ${id} is damaged, so the ${copy} has only what could be read.`, ...problems];
}

import type { Journal } from '../../store/journal';

/** What a copy lacks because its journal is damaged. Ask after copying: bodies are checked as they are read. */
export function damageNotes({ id, index }: Journal, copy: string): string[] {
  if (!index.isDamaged) return [];
  return [`Session ${id} is damaged, so the ${copy} has only what could be read.`, ...index.problems];
}

import { lineage, type Turn } from './turns';

export const isSideQuestion = ({ prompt }: Turn): boolean =>
  prompt?.head.type === 'prompt' && prompt.head.isSideQuestion === true;

/** A side question's turns as far as this one, oldest first. */
export function sideThreadOf(end: Turn | undefined): Turn[] {
  const thread: Turn[] = [];
  for (const turn of lineage(end)) {
    if (!isSideQuestion(turn)) break;
    thread.unshift(turn);
  }
  return thread;
}

import { type Verdict, verdictOf } from '../../tree/attempts';
import { runInShell, type ShellResult } from '../../workspace/shell';
import type { CopyJob } from './job';
import { TRY_LIMITS } from './recipe';

/** Runs a check in a copy that stands at `targetId`, and journals the result. Only a turn's own files have an entry to hold one. */
export async function runCheck(
  { session, copy, recipe, signal }: CopyJob,
  command: string,
  targetId: string | null,
): Promise<ShellResult & { verdict: Verdict }> {
  const began = Date.now();
  const ran = await runInShell(command, {
    folder: copy.root,
    seconds: recipe.seconds ?? TRY_LIMITS.usualSeconds,
    signal,
  });
  const duration = Date.now() - began;
  if (targetId !== null) {
    const output = await session.blobs.put(Buffer.from(ran.output));
    await session.append({ type: 'check', parentId: targetId, targetId, command, ...ran, duration, output });
  }
  return { ...ran, verdict: verdictOf(ran) };
}

// What Claude Code and Codex tell the hook: that a turn begins, that a command has run, that the turn has ended.
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { CoppiceError } from '../../tree/errors';
import { Recorder } from '../capture/recorder';
import { keyFor } from '../capture/shelf';
import { Workers } from '../capture/workers';
import { pathWithin } from '../paths';
import { composed, type Start, startsIn, turnKey, turnsIn } from './records';

const maybeText = z.catch(z.optional(z.string()), undefined);
const hookEvent = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: maybeText,
  /** Claude Code's and Codex's names for one thing. */
  prompt_id: maybeText,
  turn_id: maybeText,
  prompt: maybeText,
  tool_use_id: maybeText,
  agent_id: maybeText,
});
type HookEvent = z.infer<typeof hookEvent>;

export async function takeEvent(home: Home, value: unknown): Promise<void> {
  const event = hookEvent.safeParse(value).data;
  if (!event) throw new CoppiceError('its input is not an event of Claude Code or Codex');
  // A subagent's changes are found with its parent's next step.
  if (event.agent_id) return;
  const name = event.hook_event_name;
  const turnId = event.prompt_id ?? event.turn_id;
  const start = await startsIn(home).read(keyFor(event.session_id));
  const isSameTurn = start !== undefined && start.turnId === turnId;

  // Text sent while the agent works belongs to the turn that is going on.
  if (name === 'UserPromptSubmit' && !(isSameTurn && turnId)) await begin(home, event, turnId);
  else if (isSameTurn && name === 'Stop') await step(home, event, start, undefined);
  else if (isSameTurn && name === 'PostToolUse' && event.tool_use_id)
    await step(home, event, start, event.tool_use_id);
}

async function begin(home: Home, event: HookEvent, turnId: string | undefined): Promise<void> {
  const [starts, session, since] = [startsIn(home), keyFor(event.session_id), Date.now()];
  // If this look fails, the turn must not be held against an older one.
  await starts.remove(session);
  const recorder = new Recorder(home, folderOf(event));
  const { root } = recorder;
  const [{ heads, files, ignored }] = await Promise.all([
    recorder.snapshot(),
    new Workers(home).note(session, { path: root, since, transcript: event.transcript_path }),
  ]);
  const key = turnKey(event.session_id, turnId, event.prompt ?? '', since);
  const seen = { heads: [...heads], files: [...files], ignored: [...ignored] };
  await starts.write(session, { turnId, key, root, since, ...seen });
}

/** Claude Code's `cwd` follows its shell into subfolders. */
function folderOf({ cwd }: HookEvent): string {
  const project = process.env.CLAUDE_PROJECT_DIR;
  return project && pathWithin(project, cwd) !== undefined ? project : cwd;
}

async function step(home: Home, event: HookEvent, start: Start, callId: string | undefined): Promise<void> {
  const [turns, workers, session] = [turnsIn(home), new Workers(home), keyFor(event.session_id)];
  const { key, root, heads, files, ignored } = start;
  const snapshot = { heads: new Map(heads), files: new Map(files), ignored: new Set(ignored) };
  const { steps = [] } = (await turns.read(key)) ?? {};
  const sofar = composed(steps.flatMap(({ changes }) => changes));
  // Git need not be asked again for what an earlier step has had from it.
  for (const { path, before } of sofar) if (before?.blob) snapshot.files.set(path, before);
  const worker = { path: root, since: start.since, transcript: event.transcript_path };
  const [whole, isShared] = await Promise.all([
    new Recorder(home, root).changesSince(snapshot),
    workers.hadCompany(session, worker),
  ]);

  const undone = sofar.map(({ path, before, after }) => ({ path, before: after, after: before }));
  // An agent that had stopped was woken again, and the user had the folder meanwhile.
  const hadStopped = steps.some((earlier) => earlier.callId === undefined);
  const next = {
    callId,
    time: Date.now(),
    isShared: isShared || hadStopped,
    changes: composed([...undone, ...whole]),
  };
  await Promise.all([
    turns.write(key, { root, steps: [...steps, next] }),
    callId === undefined && workers.note(session, { ...worker, until: next.time }),
  ]);
}

// What Claude Code and Codex tell the hook: that a turn begins, that a call has run, that the turn has ended.
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { keyFor } from '../../store/json-folder';
import { type ActivityState, statesIn } from '../../store/states';
import { DAY_MS } from '../../tree/durations';
import { CoppiceError } from '../../tree/errors';
import { UNKNOWN } from '../../tree/file-change';
import { listingOf, snapshotFrom } from '../../tree/snapshot';
import { withDeletedTips } from '../git/moves';
import { pathWithin } from '../paths';
import { FolderActivity } from '../snapshot/activity';
import { type Observation, Recorder } from '../snapshot/recorder';
import { takeNotices } from './notices';
import { type Latest, latestIn, type Step, turnKey, turnsIn } from './records';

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
  tool_name: maybeText,
  tool_input: z.catch(z.object({ command: maybeText, file_path: maybeText }), {}),
  /** Claude Code gives a command's output in parts, and Codex as one text. */
  tool_response: z.catch(z.union([z.string(), z.object({ stdout: z.string() })]), ''),
  agent_id: maybeText,
});
type HookEvent = z.infer<typeof hookEvent>;

const AFTER_CALL = ['PostToolUse', 'PostToolUseFailure'];
const CUT_SHORT = ['StopFailure', 'Interrupt'];
/** Records expire one by one, so every so often one has a whole listing again. */
const LONGEST_CHAIN_MS = 7 * DAY_MS;

/** By folder, the output of a `git status` that was started already. */
export type HeadStart = (folder: string) => Promise<string | undefined> | undefined;

const STATE_AFTER: Partial<Record<string, ActivityState>> = {
  PermissionRequest: 'waiting',
  Stop: 'unread',
  StopFailure: 'failed',
  Interrupt: 'idle',
  SessionEnd: 'idle',
};

/** Resolves with what the agent is to be told. */
export async function takeEvent(home: Home, value: unknown, headStart?: HeadStart): Promise<string> {
  const event = hookEvent.safeParse(value).data;
  if (!event) throw new CoppiceError('its input is not an event of Claude Code or Codex');
  const { hook_event_name: name, session_id: id, tool_name: tool, tool_input: input } = event;
  const state = STATE_AFTER[name] ?? 'running';
  const detail = state === 'waiting' ? (input.command ?? input.file_path ?? tool)?.slice(0, 200) : undefined;
  // Codex may have been started by a Claude Code, whose process this would be.
  const pid = (event.turn_id === undefined && Number(process.env.CLAUDE_PID)) || undefined;
  await Promise.all([
    statesIn(home).write(keyFor(id), { state, time: Date.now(), detail, pid }),
    // A subagent's changes are found with its parent's next step.
    !event.agent_id && record(home, event, headStart),
  ]);
  return name === 'UserPromptSubmit' ? takeNotices(home, id) : '';
}

async function record(home: Home, event: HookEvent, headStart?: HeadStart): Promise<void> {
  const name = event.hook_event_name;
  const turnId = event.prompt_id ?? event.turn_id;
  const latest = await latestIn(home).read(keyFor(event.session_id));
  const isSameTurn = latest !== undefined && latest.turnId === turnId;
  const isEnd = name === 'Stop' || CUT_SHORT.includes(name);

  // Text sent while the agent works belongs to the turn that is going on.
  if (name === 'UserPromptSubmit' && !(isSameTurn && turnId)) await begin(home, event, latest, headStart);
  else if (isSameTurn && (isEnd || (AFTER_CALL.includes(name) && event.tool_use_id)))
    await step(home, event, latest, headStart);
}

async function begin(
  home: Home,
  event: HookEvent,
  last: Latest | undefined,
  headStart?: HeadStart,
): Promise<void> {
  const [session, activity, turnId] = [
    keyFor(event.session_id),
    new FolderActivity(home),
    event.prompt_id ?? event.turn_id,
  ];
  // If this look fails, the turn must not be held against an older one.
  await latestIn(home).remove(session);
  const recorder = new Recorder(home, folderOf(event));
  const { root } = recorder;
  const earlier = last?.root === root ? last : undefined;
  const base = earlier && snapshotFrom([earlier.listing]);
  const since = earlier?.time ?? 0;
  const seen = await recorder.take(
    base && { base, since, writings: () => activity.writingsSince(root, since) },
    headStart?.(root),
  );

  const { time: turnBegan } = seen;
  const key = turnKey(event.session_id, turnId, event.prompt ?? '', turnBegan);
  const chain = earlier && turnBegan - earlier.chainBegan < LONGEST_CHAIN_MS ? earlier : undefined;
  const first: Step = {
    ...stepOf(seen, 'start'),
    listing: listingOf(seen.snapshot, chain && base),
    changes: seen.changes.filter(({ before }) => before !== UNKNOWN),
  };
  await Promise.all([
    turnsIn(home).write(key, { root, previous: chain?.key, steps: [first] }),
    activity.noteWorker(session, { path: root, since: turnBegan, transcript: event.transcript_path }),
  ]);
  const chainBegan = chain?.chainBegan ?? turnBegan;
  await latestIn(home).write(session, {
    turnId,
    key,
    root,
    turnBegan,
    chainBegan,
    time: turnBegan,
    listing: listingOf(seen.snapshot),
  });
}

/** Claude Code's `cwd` follows its shell into subfolders. */
function folderOf({ cwd }: HookEvent): string {
  const project = process.env.CLAUDE_PROJECT_DIR;
  return project && pathWithin(project, cwd) !== undefined ? project : cwd;
}

async function step(home: Home, event: HookEvent, latest: Latest, headStart?: HeadStart): Promise<void> {
  const [turns, activity, session] = [turnsIn(home), new FolderActivity(home), keyFor(event.session_id)];
  const { key, root, time: since, turnBegan } = latest;
  const callId = AFTER_CALL.includes(event.hook_event_name) ? event.tool_use_id : undefined;
  const [{ command, file_path: edited }, response] = [event.tool_input, event.tool_response];
  const commands =
    command && withDeletedTips(command, typeof response === 'string' ? response : response.stdout);
  const base = snapshotFrom([latest.listing]);
  const writings = (): ReturnType<FolderActivity['writingsSince']> =>
    activity.writingsSince(root, since, session);
  const [seen, turn, hadCompany] = await Promise.all([
    new Recorder(home, root).take({ base, since, turnBegan, commands, writings }, headStart?.(root)),
    turns.read(key),
    activity.hadCompany(session, root, since),
  ]);
  if (!turn) return;

  // An agent that had stopped was woken again, and the user had the folder meanwhile.
  const isShared = turn.steps.at(-1)?.moment === 'end' || undefined;
  turn.steps.push({
    ...stepOf(seen, callId ? 'step' : 'end'),
    callId,
    isCutShort: CUT_SHORT.includes(event.hook_event_name) || undefined,
    hadCompany: hadCompany || isShared,
    listing: listingOf(seen.snapshot, base),
    changes: seen.changes.map((change) => ({ ...change, isShared })),
  });
  const own = seen.changes.filter(
    ({ path }) => callId && (!edited || edited.replaceAll('\\', '/').endsWith(path)),
  );
  await Promise.all([
    turns.write(key, turn),
    activity.noteWriting(session, root, own),
    callId === undefined && activity.removeWorker(session),
  ]);
  await latestIn(home).write(session, { ...latest, time: seen.time, listing: listingOf(seen.snapshot) });
}

function stepOf(
  { time, changes, user, others, commits, renames, git }: Observation,
  moment: Step['moment'],
): Step {
  return { moment, time, changes, user, others, commits, renames, git };
}

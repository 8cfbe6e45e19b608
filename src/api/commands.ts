// Every command that a user can give in the editor, with its slash command and palette entry. Most are the engine's
// or a feature's. Those that are only declared here belong to the editor.
import * as z from 'zod';
import { OPTION_KINDS } from '../agents/shown';
import { type InputOf, TURN } from '../engine/command';
import { archive, label, name, pin } from '../engine/commands/annotations';
import { approve, stop, takeOver } from '../engine/commands/control';
import { exportTo } from '../engine/commands/export';
import { branch, fork, redo, rewind, undo } from '../engine/commands/moves';
import { askAside, carry, compact, continueReply, prompt, retry } from '../engine/commands/prompts';
import { enqueue, resumeQueue, steer, unqueue } from '../engine/commands/queue';
import { restore, undoRestore } from '../engine/commands/restore';
import { deleteForever, deleteSession, emptyTrash, sync, undeleteSession } from '../engine/commands/store';
import { bisect } from '../features/bisect/commands';
import { commit } from '../features/commits/commands';
import { checkStore, shrinkStore } from '../features/doctor/commands';
import { followUp, keep, race } from '../features/race/commands';
import { markReviewed, reject } from '../features/review/commands';
import { merge, pick, revert } from '../features/transfer/commands';
import { copyTurn } from '../features/turn-copy/commands';
import { finish, startWorktree } from '../features/worktree/commands';

export interface Declaration {
  /** Its arguments. The editor asks for one that the engine needs and the user has left out. */
  input: z.ZodRawShape;
  /** As `/NAME ARGUMENT`, by its own name unless given. What is typed is the first argument; brackets mark a default. */
  slash?: { argument?: string; description: string; name?: string };
  /** As `coppice.ID`, which is its name unless given. */
  palette?: { title: string; id?: string };
}

const text = z.string().optional();
const turn = TURN.optional();
const agent = text;
/** A change that no turn made. */
const mark = z.object({ snapshotId: z.string(), by: z.enum(['git', 'user', 'others']) }).optional();

export const COMMANDS = {
  prompt,
  enqueue,
  unqueue,
  steer,
  resumeQueue,
  btw: {
    ...askAside,
    slash: {
      argument: 'QUESTION',
      description: 'Ask a side question, which changes nothing and leaves Current alone',
    },
    palette: { id: 'askAside', title: 'Ask a Side Question' },
  },
  tree: {
    input: {},
    slash: { description: 'Show the conversation as a tree' },
    palette: { id: 'showTree', title: 'Show Tree' },
  },
  branch: {
    ...branch,
    slash: { argument: 'TURN', description: 'Move to any turn; the next prompt grows a branch there' },
    palette: { title: 'Branch' },
  },
  /** The editor previews it first, and the same again carries it out. */
  rewind: {
    ...rewind,
    slash: { argument: 'N', description: 'Go back N turns, after a preview' },
    palette: { title: 'Rewind' },
  },
  confirm: { input: { token: z.string() } },
  /** It only disarms a rewind, as every command does. */
  cancel: { input: {} },
  fork: {
    ...fork,
    slash: { argument: 'TURN', description: 'Copy the path up to a turn into a new session' },
    palette: { title: 'Fork' },
  },
  /** An id or unique prefix, `last`, or a file. `only` picks one of a file's conversations. */
  resume: {
    input: { target: text, only: text },
    slash: { argument: 'ID', description: 'Enter a session by id, the last one, or a file' },
    palette: { title: 'Resume Session' },
  },
  /** Opens another agent's session without importing it. */
  follow: { input: { sessionId: z.string(), path: z.string() } },
  new: { input: {}, slash: { description: 'Start a new session' }, palette: { title: 'New Session' } },
  label: {
    ...label,
    slash: { argument: 'TEXT', description: 'Label the current turn' },
    palette: { title: 'Label Turn' },
  },
  name: {
    ...name,
    slash: { argument: 'TEXT', description: 'Give the session a title' },
    palette: { title: 'Name Session' },
  },
  compact: {
    ...compact,
    slash: { argument: '[FOCUS]', description: "Summarise the earlier turns to free the model's window" },
    palette: { title: 'Compact' },
  },
  /** An empty `agent` makes the editor ask for one, which the session then keeps. */
  continue: {
    ...continueReply,
    slash: { description: 'Continue an interrupted reply' },
    palette: { title: 'Continue Reply' },
  },
  carry: {
    ...carry,
    slash: { argument: '[TURN]', description: 'Carry along a summary of the branch you left' },
    palette: { title: 'Carry a Summary Along' },
  },
  export: {
    ...exportTo,
    slash: { argument: 'FORMAT', description: 'Export the session, or hand this branch to another agent' },
    palette: { title: 'Export' },
  },
  /** An empty `agent` makes the editor ask for one. */
  retry: {
    ...retry,
    slash: { argument: '[TURN]', description: 'Ask a turn again, as a new branch' },
    palette: { title: 'Retry Turn' },
  },
  undo: {
    ...undo,
    slash: { description: 'Take back the last move' },
    palette: { id: 'undoMove', title: 'Undo Move' },
  },
  redo: {
    ...redo,
    slash: { description: 'Make the move again that was taken back' },
    palette: { id: 'redoMove', title: 'Redo Move' },
  },
  stop: { ...stop, palette: { title: 'Stop Reply' } },
  approve,
  takeOver: { ...takeOver, palette: { title: 'Take Over Session' } },
  chooseAgent: { input: { agent }, palette: { title: 'Choose Agent or Model' } },
  bringFiles: {
    ...restore,
    slash: {
      argument: '[TURN]',
      description: 'Bring the files to how they stood at a turn',
      name: 'restore',
    },
    palette: { title: 'Bring Files Along' },
  },
  undoBringFiles: { ...undoRestore, palette: { title: 'Undo Bringing Files Along' } },
  revert: {
    ...revert,
    slash: { argument: '[TURN]', description: "Take one turn's changes out, and keep all that came after" },
    palette: { title: 'Revert Turn' },
  },
  pick: {
    ...pick,
    slash: { argument: 'TURN', description: 'Bring in one turn of another branch or session' },
    palette: { title: 'Pick Turn' },
  },
  merge: {
    ...merge,
    slash: { argument: 'TURN', description: 'Bring in all that another branch has and this one lacks' },
    palette: { title: 'Merge Branch' },
  },
  markReviewed,
  reject,
  commit: {
    ...commit,
    slash: { argument: '[MESSAGE]', description: 'Commit the changes of this branch’s turns, and no others' },
    palette: { title: 'Commit Turns' },
  },
  worktree: {
    ...startWorktree,
    slash: { argument: '[TURN]', description: 'Go on in a worktree, or fork a turn into one' },
    palette: { title: 'Go On in a Worktree' },
  },
  finish: {
    ...finish,
    slash: { description: 'Merge this session’s worktree into the main folder, or leave it as a branch' },
    palette: { title: 'Finish Worktree' },
  },
  try: {
    ...race,
    slash: { argument: '[PROMPT]', description: 'Give one prompt to several agents at once, each in a copy' },
    palette: { title: 'Try Several Ways' },
  },
  followUp,
  keep: {
    ...keep,
    slash: { argument: 'TURN', description: 'Move to an attempt, and bring its files' },
    palette: { title: 'Keep an Attempt' },
  },
  bisect: {
    ...bisect,
    slash: { argument: '[CHECK]', description: 'Find the first turn at which a command fails' },
    palette: { title: 'Find the Turn That Broke It' },
  },
  openInWindow: { ...copyTurn, palette: { title: 'Open Turn in a New Window' } },
  pin,
  archive,
  delete: deleteSession,
  deleteForever: { ...deleteForever, palette: { title: 'Delete Session Forever' } },
  emptyTrash: { ...emptyTrash, palette: { title: 'Empty Trash' } },
  shrinkStore: { ...shrinkStore, palette: { title: 'Shrink the Store' } },
  /** The editor then enters it, unless `staysHere`. */
  undelete: {
    ...undeleteSession,
    input: { ...undeleteSession.input, staysHere: z.boolean().optional() },
    palette: { id: 'restoreSession', title: 'Restore Deleted Session' },
  },
  openSample: { input: {}, palette: { title: 'Open Sample Session' } },
  sync: { ...sync, palette: { title: "Sync Other Agents' Sessions" } },
  checkSessions: { ...checkStore, palette: { title: 'Check Sessions' } },
  /** The turn's own changes, or all since `from`, or those of a `mark`. `path` picks one file. */
  diff: {
    input: { turn, from: turn, path: text, mark },
    slash: { argument: '[TURN]', description: 'Show what a turn changed in the files' },
    palette: { id: 'showChanges', title: 'Show Changes' },
  },
  /** Of one session. With none named, the chat and the navigator mean their own, and the palette the project. */
  review: {
    input: { sessionId: text },
    slash: { description: 'Review what agents have changed since you last looked' },
    palette: { title: 'Review Changes' },
  },
  comment: { input: {}, palette: { title: 'Comment for the Agent' } },
  sendComments: { input: {}, palette: { title: 'Send Comments' } },
  log: { input: {}, palette: { title: 'Which Turns Made This Commit?' } },
  describe: { input: { range: text }, palette: { title: 'Describe for a Pull Request' } },
  newTask: { input: {}, palette: { title: 'New Task in a Worktree' } },
  nextWaiting: { input: {}, palette: { title: 'Go to the Next Session That Needs You' } },
  openTab: { input: { sessionId: text }, palette: { title: 'Open Session in a Tab' } },
  protect: { input: {}, palette: { title: 'Protect My Work' } },
  installRecall: { input: {}, palette: { title: 'Add Recall to an Agent' } },
  removeRecall: { input: {}, palette: { title: 'Remove Recall from an Agent' } },
  openFile: { input: { turn, path: text }, palette: { title: 'Open File as It Was at a Turn' } },
  import: { input: {}, palette: { title: 'Import Session File' } },
  share: { input: { turn }, palette: { title: 'Share' } },
  blame: { input: {}, palette: { title: 'Which Turn Wrote This?' } },
  fileTurns: { input: {}, palette: { title: 'Show Turns That Changed This File' } },
  searchAll: { input: {}, palette: { title: 'Search All Sessions' } },
  addEndpoint: { input: {}, palette: { title: 'Add Model Endpoint' } },
  installHook: { input: {}, palette: { title: 'Install Recording Hook' } },
  removeHook: { input: {}, palette: { title: 'Remove Recording Hook' } },
  addAgent: { input: {}, palette: { title: 'Add Agent' } },
  setUpAgent: { input: { agent }, palette: { title: 'Set Up Agent' } },
  signIn: { input: { agent }, palette: { title: 'Sign In to Agent' } },
  setAgentOption: { input: { agent: z.string(), kind: z.enum(OPTION_KINDS), value: z.string() } },
  attachSelection: { input: {}, palette: { title: 'Add Selection to Prompt' } },
} as const satisfies Record<string, Declaration>;

export type CommandName = keyof typeof COMMANDS;
type Table = typeof COMMANDS;
/** Those with a handler in the engine or a feature. */
export type EngineCommandName = {
  [Name in CommandName]: Table[Name] extends { run: unknown } ? Name : never;
}[CommandName];
type Input<Name extends CommandName> = InputOf<Table[Name]['input']>;
export type CommandOf<Name extends CommandName> = { type: Name } & (Name extends EngineCommandName
  ? Partial<Input<Name>>
  : Input<Name>);
export type AnswerTo<Name extends CommandName> = Table[Name] extends {
  run(...args: never[]): Promise<infer Answer>;
}
  ? Answer
  : never;
export type Command = { [Name in CommandName]: CommandOf<Name> }[CommandName];

export const DECLARED = Object.entries(COMMANDS) as [CommandName, Declaration][];

/** For a command that comes from outside: a page, or a button in a chat. */
export function parseCommand(value: unknown): Command | undefined {
  const type = z.object({ type: z.string() }).safeParse(value).data?.type;
  const declaration = DECLARED.find(([name]) => name === type)?.[1];
  const schema = declaration && z.object(declaration.input);
  const input = (declaration && 'run' in declaration ? schema?.partial() : schema)?.safeParse(value).data;
  return input && ({ ...input, type } as Command);
}

/** A command with what was typed after its name. */
export function withArgument(type: CommandName, typed: string): Command {
  const { input, slash }: Declaration = COMMANDS[type];
  const [first] = Object.keys(input);
  return { type, ...(slash?.argument && first && typed && { [first]: typed }) } as Command;
}

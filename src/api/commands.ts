// Every command, declared once. The chat, the prompt box, the palette, the tree and the command line
// all send these. TURN is a number on the path, a label, or an id or unique prefix.
import * as z from 'zod';
import { OPTION_KINDS } from '../agents/shown';
import { attachment } from '../tree/entries';
import { recipe as howToTry } from '../engine/copies/recipe';

export interface Declaration {
  /** Its arguments. Where the first is left out, the editor asks for it or the command has a default. */
  input: z.ZodRawShape;
  /** As `/NAME ARGUMENT`, by its own name unless given. What is typed is the first argument; brackets mark a default. */
  slash?: { argument?: string; description: string; name?: string };
  /** As `coppice.ID`, which is its name unless given. */
  palette?: { title: string; id?: string };
  /** It waits for something, or ends a wait, so it goes past the queue. */
  isImmediate?: true;
}

const text = z.string().optional();
const turn = text;
const agent = text;
const force = z.boolean().optional();
/** Without one, the editor shows its form for what runs in a scratch copy. */
const recipe = howToTry.optional();
const asked = { text, attachments: z.array(attachment).optional(), after: turn, insteadOf: turn };
/**
 * Which files are written. Without `files` it is all but the conflicts, which `force` overwrites and `markers` marks.
 * Each of `files` comes with what the disk held when the user agreed to that.
 */
const writing = {
  files: z.array(z.object({ path: z.string(), before: z.string().nullable() })).optional(),
  force,
  markers: z.boolean().optional(),
};
/** A change that no turn made. */
const mark = z.object({ snapshotId: z.string(), by: z.enum(['git', 'user', 'others']) }).optional();

export const COMMANDS = {
  /** With `insteadOf` it is an Edit of that turn, and with no `text` besides, a Retry. */
  prompt: {
    input: { ...asked, agent },
  },
  tree: {
    input: {},
    slash: { description: 'Show the conversation as a tree' },
    palette: { id: 'showTree', title: 'Show Tree' },
  },
  branch: {
    input: { turn },
    slash: { argument: 'TURN', description: 'Move to any turn; the next prompt grows a branch there' },
    palette: { title: 'Branch' },
  },
  /** Previews; the same again carries it out. */
  rewind: {
    input: { by: text, to: turn },
    slash: { argument: 'N', description: 'Go back N turns, after a preview' },
    palette: { title: 'Rewind' },
  },
  confirm: { input: { token: z.string() } },
  /** Does nothing but disarm a rewind, as every command does. */
  cancel: { input: {} },
  /** `here` forks another folder's session into this window's. */
  fork: {
    input: { turn, here: z.boolean().optional() },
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
  /** An empty text removes the label, and the title likewise. */
  label: {
    input: { label: text, turn },
    slash: { argument: 'TEXT', description: 'Label the current turn' },
    palette: { title: 'Label Turn' },
  },
  name: {
    input: { title: text },
    slash: { argument: 'TEXT', description: 'Give the session a title' },
    palette: { title: 'Name Session' },
  },
  compact: {
    input: { focus: text, agent },
    slash: { argument: '[FOCUS]', description: "Summarise the earlier turns to free the model's window" },
    palette: { title: 'Compact' },
  },
  continue: {
    input: { agent },
    slash: { description: 'Continue an interrupted reply' },
    palette: { title: 'Continue Reply' },
  },
  carry: {
    input: { turn, agent },
    slash: { argument: '[TURN]', description: 'Carry along a summary of the branch you left' },
    palette: { title: 'Carry a Summary Along' },
  },
  export: {
    input: { format: text, turn, out: text, overwrite: z.boolean().optional() },
    slash: { argument: 'FORMAT', description: 'Export the session, or hand this branch to another agent' },
    palette: { title: 'Export' },
  },
  /** An empty `agent` makes the editor ask for one. */
  retry: {
    input: { turn, agent },
    slash: { argument: '[TURN]', description: 'Ask a turn again, as a new branch' },
    palette: { title: 'Retry Turn' },
  },
  undo: {
    input: {},
    slash: { description: 'Take back the last move' },
    palette: { id: 'undoMove', title: 'Undo Move' },
  },
  redo: {
    input: {},
    slash: { description: 'Make the move again that was taken back' },
    palette: { id: 'redoMove', title: 'Redo Move' },
  },
  /** The run that is named, or that answers `turn`; or else the one in the user's folder; or else all. */
  stop: { input: { turn, run: text }, palette: { title: 'Stop Reply' }, isImmediate: true },
  approve: { input: { id: z.string(), decision: z.enum(['once', 'session', 'deny']) }, isImmediate: true },
  takeOver: { input: {}, palette: { title: 'Take Over Session' }, isImmediate: true },
  chooseAgent: { input: { agent }, palette: { title: 'Choose Agent or Model' } },
  /** `afterMove` brings back nothing that was thrown away, and with `from` only crosses the turns from that entry on. */
  bringFiles: {
    input: { turn, ...writing, afterMove: z.object({ from: z.string().nullable().optional() }).optional() },
    slash: {
      argument: '[TURN]',
      description: 'Bring the files to how they stood at a turn',
      name: 'restore',
    },
    palette: { title: 'Bring Files Along' },
  },
  undoBringFiles: { input: writing, palette: { title: 'Undo Bringing Files Along' } },
  try: {
    input: { ...asked, agents: z.array(z.string()).optional(), recipe },
    slash: { argument: '[PROMPT]', description: 'Give one prompt to several agents at once, each in a copy' },
    palette: { title: 'Try Several Ways' },
  },
  followUp: { input: { turn: z.string(), text: z.string() } },
  keep: {
    input: { turn, force, markers: writing.markers },
    slash: { argument: 'TURN', description: 'Move to an attempt, and bring its files' },
    palette: { title: 'Keep an Attempt' },
  },
  bisect: {
    input: { check: text, turn, recipe },
    slash: { argument: '[CHECK]', description: 'Find the first turn at which a command fails' },
    palette: { title: 'Find the Turn That Broke It' },
  },
  openInWindow: { input: { turn, recipe }, palette: { title: 'Open Turn in a New Window' } },
  pin: { input: { pinned: z.boolean() } },
  archive: { input: { archived: z.boolean() } },
  delete: { input: { sessionId: z.string() } },
  /** Takes a session out of the trash, and enters it unless `staysHere`. */
  undelete: {
    input: { sessionId: text, staysHere: z.boolean().optional() },
    palette: { id: 'restoreSession', title: 'Restore Deleted Session' },
  },
  openSample: { input: {}, palette: { title: 'Open Sample Session' } },
  /** It can take minutes, and locks each session that it writes to. */
  sync: { input: {}, palette: { title: "Sync Other Agents' Sessions" }, isImmediate: true },
  checkSessions: { input: { repair: z.boolean().optional() }, palette: { title: 'Check Sessions' } },
  // These are dialogs of the editor's, which end in one of the commands above or in none.
  /** The turn's own changes, or all since `from`, or those of a `mark`. `path` picks one file. */
  diff: {
    input: { turn, from: turn, path: text, mark },
    slash: { argument: '[TURN]', description: 'Show what a turn changed in the files' },
    palette: { id: 'showChanges', title: 'Show Changes' },
  },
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
type Input<Shape extends z.ZodRawShape> = keyof Shape extends never ? unknown : z.infer<z.ZodObject<Shape>>;
export type CommandOf<Name extends CommandName> = { type: Name } & Input<(typeof COMMANDS)[Name]['input']>;
export type Command = { [Name in CommandName]: CommandOf<Name> }[CommandName];

export const DECLARED = Object.entries(COMMANDS) as [CommandName, Declaration][];

/** For a command that comes from outside: a page, or a button in a chat. */
export function parseCommand(value: unknown): Command | undefined {
  const type = z.object({ type: z.string() }).safeParse(value).data?.type;
  const declaration = DECLARED.find(([name]) => name === type)?.[1];
  const input = declaration && z.object(declaration.input).safeParse(value).data;
  return input && ({ ...input, type } as Command);
}

/** A command with what was typed after its name. */
export function withArgument(type: CommandName, typed: string): Command {
  const { input, slash }: Declaration = COMMANDS[type];
  const [first] = Object.keys(input);
  return { type, ...(slash?.argument && first && typed && { [first]: typed }) } as Command;
}

// The messages that pass between the extension host and the navigator's page. The page imports only types.
// It gets every turn's place in the tree once, then changes; cards and bodies it asks for.
import * as z from 'zod';
import type { Option, Piece } from '../../agents/shown';
import { recipe } from '../../engine/copies/recipe';
import type { Fate } from '../../features/commits/fates';
import { type Draft, draft, type Unsent, unsent } from '../../tree/draft';
import type { Attachment, Usage } from '../../tree/entries';
import type { Command } from '../commands';
import type {
  CallDetail,
  Card,
  ChangeList,
  ContextPage,
  CopyPane,
  Hit,
  Notice,
  Part,
  Row,
  SessionState,
  Setup,
  Way,
} from './views';

const id = z.string().min(1).max(128);
const path = z.string().min(1).max(4096);
const index = z.int().nonnegative();
/** Makes a long text's excerpt include its first match. */
const around = z.string().max(1000).optional();

const sessionQuestion = z.discriminatedUnion('type', [
  z.object({ type: z.literal('cards'), turnIds: z.array(id).max(2000) }),
  /** `nextId` is what ends the turn on the branch shown, if early: the turn that follows, or one of its own steps. */
  z.object({ type: z.literal('part'), turnId: id, part: index, nextId: id.optional(), around }),
  z.object({ type: z.literal('call'), entryId: id, index, resultId: id.optional(), around }),
  z.object({ type: z.literal('prompt'), turnId: id }),
  z.object({ type: z.literal('search'), query: z.string().min(1).max(1000) }),
  /** With no `left`, it is what the turn `right` changed. */
  z.object({ type: z.literal('files'), left: id.optional(), right: id }),
  z.object({ type: z.literal('race'), turnId: id }),
  z.object({ type: z.literal('usage') }),
  z.object({ type: z.literal('sideThread'), turnId: id }),
]);

/** These have an answer with no session open, too. A `turnId` left out means Current. */
const windowQuestion = z.discriminatedUnion('type', [
  z.object({ type: z.literal('image'), blob: z.string().regex(/^[0-9a-f]{64}$/) }),
  z.object({ type: z.literal('context'), turnId: id.optional(), from: index }),
  z.object({ type: z.literal('meter'), turnId: id.optional() }),
  z.object({ type: z.literal('findFiles'), query: z.string().max(1000) }),
  z.object({ type: z.literal('findTurns'), query: z.string().max(1000) }),
  z.object({ type: z.literal('attachTurn'), sessionId: id, turnId: id.optional() }),
  z.object({ type: z.literal('fates') }),
  z.object({ type: z.literal('isFile'), path }),
  z.object({ type: z.literal('attachBytes'), name: path, mime: z.string().max(200), base64: z.string() }),
  z.object({ type: z.literal('attachFile'), path }),
  z.object({ type: z.literal('attachSelection') }),
  z.object({ type: z.literal('latest') }),
  z.object({ type: z.literal('models'), program: id }),
]);

export interface Answers {
  cards: Card[];
  part: Part;
  call: CallDetail;
  prompt: Draft;
  search: { hits: Hit[]; isCut: boolean };
  files: ChangeList;
  race: Way[];
  usage: { session?: Usage; branch?: Usage };
  /** By turn. */
  fates: [string, Fate][];
  /** A whole session has no `turnId`. */
  findTurns: { sessionId: string; turnId?: string; name: string; detail: string }[];
  attachTurn: Attachment;
  sideThread: string[];
  models: Option[];
  /** Base64. */
  image: string;
  context: ContextPage;
  /** Counting stops somewhere past the window. */
  meter: { tokens: number; window: number } | null;
  findFiles: string[];
  isFile: boolean;
  attachBytes: Attachment;
  attachFile: Attachment;
  attachSelection: Attachment;
  /** The newest session of another agent's. */
  latest: { id: string; title: string; agentName?: string } | null;
}

const opening = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), entryId: id }),
  z.object({ type: z.literal('file'), path, line: z.int().positive().optional() }),
]);

/** What the page was showing as Current, so that an action on a stale view is refused. */
const shown = z.object({ sessionId: id.nullable(), turnId: id.nullable() });

export const viewMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  /** The editor counts the page's tab as active even while the focus is in the chat, so the page has to say. */
  z.object({ type: z.literal('focused') }),
  z.object({
    type: z.literal('ask'),
    serial: z.int(),
    sessionId: id.nullable(),
    question: z.union([sessionQuestion, windowQuestion]),
  }),
  z.object({ type: z.literal('command'), shown, command: z.custom<Command>() }),
  /** What was typed in the prompt box: a prompt, or a slash command. Answered with how it was `Taken`. */
  z.object({
    type: z.literal('submit'),
    serial: z.int(),
    shown,
    draft,
    after: id.optional(),
    insteadOf: id.optional(),
    /** The prompt is to be tried several ways. */
    ways: z.object({ agents: z.array(z.string()), recipe }).optional(),
  }),
  z.object({ type: z.literal('open'), sessionId: id.nullable(), opening }),
  z.object({ type: z.literal('unsent'), unsent }),
]);

export type SessionQuestion = z.infer<typeof sessionQuestion>;
export type WindowQuestion = z.infer<typeof windowQuestion>;
export type Question = SessionQuestion | WindowQuestion;
export const isSessionQuestion = (question: Question): question is SessionQuestion =>
  sessionQuestion.options.some(({ shape }) => shape.type.value === question.type);

/** Only the host knows whose a slash command is, and an agent's own goes to it as a prompt. */
export type Taken = 'as prompt' | 'as command' | 'refused';

export type Opening = z.infer<typeof opening>;
export type ViewMessage = z.infer<typeof viewMessage>;

export interface Delta {
  session: SessionState;
  /** Turns that the view does not have yet, parents first. */
  rows: Row[];
  cards: Card[];
  /** Turns that it has, and that have grown. */
  grown: [id: string, parts: number][];
}

/** A turn that a search of all sessions led to. */
export interface Found {
  turnId: string;
  query: string;
}

export type HostMessage =
  | { type: 'empty' }
  /** A `glimpse` is the end of a very large tree's path, to show until the `open` that follows it. */
  | ({ type: 'glimpse' | 'open' | 'update' } & Delta)
  /** What is new of a streaming reply. */
  | { type: 'live'; turnId: string; replyId: string; pieces: Piece[] }
  | { type: 'setup'; setup: Setup }
  | { type: 'unsent'; unsent: Unsent }
  /** A prompt that a rewind gives back, or something to attach to the one being written. */
  | { type: 'offer-draft'; draft: Draft }
  | { type: 'attach'; attachment: Attachment }
  | { type: 'reveal'; found?: Found; takesFocus: boolean }
  | { type: 'select'; turnId: string }
  | { type: 'pane'; pane: CopyPane }
  | { type: 'notice'; notice: Notice }
  | { type: 'answer'; serial: number; value: unknown }
  | { type: 'refusal'; serial: number; message: string };

/** What crosses to the page. Rows sent `ahead` belong to the next message. */
export type Parcel = HostMessage | { type: 'ahead'; rows: Row[] };

// The prompt box's content. It belongs to the window, so it survives moves and reloads.
import { create } from 'zustand';
import type { Question, Taken } from '../../src/api/page/protocol';
import type { Attachment, Draft, Unsent } from '../../src/api/page/views';
import { isNumbered } from '../core/layout';
import { type OutlineTurn, pathTo } from '../core/outline';
import { editor, request } from './host';
import { act, ask, complain, getState, setState, shown } from './store';

const EMPTY: Draft = { text: '', attachments: [] };

export const usePrompt = create<{ unsent: Unsent; focusRequests: number }>(() => ({
  unsent: EMPTY,
  focusRequests: 0,
}));

/** What Coppice last put in the box. Unchanged, it is not the user's work, and may be replaced. */
let recalled: { draft: Draft; turn?: OutlineTurn } | undefined;
/** Attachments on their way, which a prompt waits for. */
let attaching: Promise<unknown> = Promise.resolve();

const unsent = (): Unsent => usePrompt.getState().unsent;

function replace(next: Unsent): void {
  usePrompt.setState({ unsent: next });
  editor.postMessage({ type: 'unsent', unsent: next });
}

export const write = (change: Partial<Draft>): void => replace({ ...unsent(), ...change });

export const focusPrompt = (): void =>
  usePrompt.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }));

export function addAttachment(attachment: Attachment): void {
  const others = unsent().attachments.filter(
    ({ name, blob }) => name !== attachment.name || blob !== attachment.blob,
  );
  write({ attachments: [...others, attachment] });
}

export function attach(question: Promise<Extract<Question, { type: `attach${string}` }>>): void {
  attaching = Promise.all([question, attaching])
    .then(([asked]) => ask(asked))
    .then(addAttachment, complain);
}

function isReplaceable(): boolean {
  const { text, attachments, edit } = unsent();
  const isRecalled = text === recalled?.draft.text && attachments === recalled.draft.attachments;
  return !edit && (isRecalled || (text === '' && attachments.length === 0));
}

/** A prompt that a rewind gave back never overwrites one that is being written. It is still in the tree. */
export function offerDraft(draft: Draft): void {
  if (isReplaceable()) replace((recalled = { draft }).draft);
  focusPrompt();
}

/** Steps through the earlier prompts of the branch shown. Returns whether it took the key. */
export function recall(by: -1 | 1): boolean {
  if (!isReplaceable()) return false;
  const { viewed, outline } = getState();
  const turns = (viewed ? pathTo(viewed) : outline.path).filter(isNumbered);
  const at = unsent().text && recalled?.turn ? turns.indexOf(recalled.turn) : -1;
  if (at < 0 && (by === 1 || unsent().text)) return false;
  const turn = turns[(at < 0 ? turns.length : at) + by];
  if (turn)
    ask({ type: 'prompt', turnId: turn.id }).then(
      (draft) => isReplaceable() && replace((recalled = { draft, turn }).draft),
      complain,
    );
  else if (by === 1) replace(EMPTY);
  return true;
}

export async function beginEdit({ id: turnId }: OutlineTurn): Promise<void> {
  const draft = await ask({ type: 'prompt', turnId });
  const { edit, ...current } = unsent();
  replace({
    ...draft,
    edit: {
      sessionId: shown().sessionId ?? '',
      turnId,
      waiting: edit?.waiting ?? current,
      original: draft.text,
    },
  });
  focusPrompt();
}

export function cancelEdit(): void {
  replace(unsent().edit?.waiting ?? unsent());
  focusPrompt();
}

/** An Edit belongs to its session. In another, the draft that waited is back, with what was rewritten after it. */
export function leaveEditUnlessIn(sessionId: string | undefined): void {
  const { edit, ...edited } = unsent();
  if (edit && edit.sessionId !== sessionId)
    replace(edited.text === edit.original ? edit.waiting : joined(edit.waiting, edited));
}

function joined(first: Draft, second: Draft): Draft {
  const isNew = ({ blob }: Attachment): boolean => !first.attachments.some((it) => it.blob === blob);
  return {
    text: [first.text, second.text].filter(Boolean).join('\n'),
    attachments: [...first.attachments, ...second.attachments.filter(isNew)],
  };
}

/** A queued prompt is edited in the box, and so is not sent meanwhile. */
export function takeBack(id: string, draft: Draft): void {
  act({ type: 'unqueue', id });
  const { edit, ...current } = unsent();
  replace(
    edit ? { ...current, edit: { ...edit, waiting: joined(draft, edit.waiting) } } : joined(draft, current),
  );
  focusPrompt();
}

/** The box empties at once. If the prompt is refused, it comes back. */
export async function submit(): Promise<void> {
  await attaching;
  const before = unsent();
  const { edit, ...draft } = before;
  if (!draft.text.trim() && draft.attachments.length === 0) return focusPrompt();
  const insteadOf = edit?.sessionId === shown().sessionId ? edit.turnId : undefined;
  const isCommand = !insteadOf && /^\/[a-z][\w-]*(\s|$)/i.test(draft.text);
  const left = isCommand ? { ...draft, text: '' } : (edit?.waiting ?? EMPTY);
  const { pane } = getState();
  const form = pane?.type === 'form' && pane.command.type === 'try' && !isCommand ? pane.command : undefined;
  const ways = form && { agents: form.agents ?? [], recipe: form.recipe ?? {} };
  replace(left);
  setState({ notice: null, pane: null, scroll: {} });

  const after = insteadOf ? undefined : (form?.after ?? getState().viewed?.id);
  const taken = await request<Taken>({
    type: 'submit',
    shown: shown(),
    draft,
    after,
    insteadOf,
    ways,
  }).catch(complain);
  if (taken === 'as prompt' && isCommand)
    write({ attachments: unsent().attachments.filter((it) => !draft.attachments.includes(it)) });
  if (taken && taken !== 'refused') return;
  if (form) setState({ pane });
  const since = unsent();
  if (since.edit) replace({ ...since, edit: { ...since.edit, waiting: joined(draft, since.edit.waiting) } });
  else if (edit) replace({ ...draft, edit: { ...edit, waiting: since } });
  else replace(joined(draft, since));
  leaveEditUnlessIn(getState().session?.id);
}

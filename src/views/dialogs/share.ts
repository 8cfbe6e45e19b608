// A session for people to read: as a page, or as Markdown.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { learnFiles } from '../../sessions/commands/files';
import type { Outcome } from '../../sessions/commands/result';
import type { Origin } from '../../sessions/commands/scope';
import { save } from '../../sessions/copy/save';
import type { Prepared } from '../../sessions/share/share';
import { findTurn } from '../../tree/find-turn';
import { count } from '../../tree/text';
import { forLabel } from '../inert';
import { withProgress } from '../progress';
import { type Choice, choose, heading } from './choose';
import type { Dialog, EditorContext } from './context';

export interface Way {
  format: 'html' | 'markdown';
  isWholeTree?: boolean;
  isCopied?: boolean;
}

const WAYS: Choice<Way>[] = [
  {
    label: '$(globe) Web page of every branch',
    description: 'one file that opens offline',
    value: { format: 'html', isWholeTree: true },
  },
  { label: '$(globe) Web page of this branch', value: { format: 'html' } },
  {
    label: '$(clippy) Copy as Markdown',
    description: 'this branch, to paste in a pull request',
    value: { format: 'markdown', isCopied: true },
  },
  { label: '$(markdown) Markdown file', description: 'this branch', value: { format: 'markdown' } },
];

export const share: Dialog<'share'> = async (context, { turn }, origin) => {
  await context.service.inspect(origin, ({ here }) => here.require());
  const way = await choose('Share as what?', '', WAYS);
  return way && shareAs(context, way, turn, origin);
};

export async function shareAs(
  { service }: EditorContext,
  way: Way,
  turn: string | undefined,
  origin: Origin,
): Promise<Outcome | undefined> {
  const [{ prepareShare }, { shareFormat }] = await Promise.all([
    import('../../sessions/share/share'),
    import('../../page/share/formats'),
  ]);
  const { ending, render } = shareFormat(way.format, __dirname);
  const { store, host } = service;
  const { id, at } = await service.inspect(origin, async (scope) => {
    const { here } = scope;
    const { id, tree } = await learnFiles(scope, await here.stored());
    return { id, at: turn === undefined ? here.entryId : findTurn(tree, here.entryId, turn).head.id };
  });
  const { home, workspace } = host.surroundings();
  const made = await store.using(id, async (session) => {
    const extent = { at, isWholeTree: way.isWholeTree ?? false };
    const prepared = await withProgress('Looking for secrets', () =>
      prepareShare(store.home, home, session, extent, render),
    );
    const isMasked = prepared.findings.length === 0 || (await askToMask(prepared));
    if (isMasked === undefined) return undefined;
    const { text, notes } = isMasked ? prepared.masked : await prepared.unmasked();
    const masked =
      isMasked && prepared.findings.length > 0 ? [`Masked ${count(prepared.findings.length, 'thing')}.`] : [];
    return { text, notes: [...masked, ...notes] };
  });
  if (!made) return undefined;

  let said = 'Copied this branch as Markdown.';
  if (way.isCopied) await vscode.env.clipboard.writeText(made.text);
  else {
    const defaultUri = vscode.Uri.file(join(workspace, `${id}.${ending}`));
    const out = await vscode.window.showSaveDialog({ title: 'Export the session', defaultUri });
    if (!out) return undefined;
    // The save dialog has asked before replacing a file.
    said = `Exported to ${await save(store.home, out.fsPath, [made.text], true)}.`;
  }
  // It is done, even if Current has moved on from what was shown.
  return {
    ...(await service.run({ type: 'share' }, { at: origin.at })),
    message: [said, ...made.notes].join(' '),
  };
}

/** Enter masks. Each finding stands in the list, and choosing one masks too. */
function askToMask({ findings }: Prepared): Promise<boolean | undefined> {
  const title = `${count(findings.length, 'thing looks', 'things look')} private`;
  return choose(title, 'Other secrets may remain: read it before you send it', [
    { label: '$(shield) Mask and go on', value: true },
    { label: '$(warning) Go on without masking', value: false },
    heading('Found'),
    ...findings.map(({ kind, hint }) => ({
      label: forLabel(kind),
      description: forLabel(hint),
      value: true,
    })),
  ]);
}

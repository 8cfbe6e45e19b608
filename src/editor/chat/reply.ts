// Coppice's own words, and a run's progress, in a chat's response.
import type * as vscode from 'vscode';
import { headingOf, planLine, refusalOf } from '../../agents/shown';
import type { Offer } from '../../api/wording/result';
import type { Approval, Decision } from '../../engine/runs/approvals';
import type { RunUpdate } from '../../engine/runs/runs';
import { inertMarkdown, literal, noticeAsMarkdown } from '../../formats/markdown-text';
import { gistOf } from '../../tree/calls';
import { codeBlock, previewOf } from '../../tree/text';
import { forLabel } from '../inert';
import type { Place } from '../window/place';
import { ACCEPT_COMMAND } from './panel/editor-commands';

/** A notice, with a button for each offer. */
export function tell(
  stream: vscode.ChatResponseStream,
  notice: string,
  place: Place,
  offers: Offer[] = [],
): void {
  if (notice) stream.markdown(`\n\n${noticeAsMarkdown(notice)}\n\n`);
  for (const offer of offers)
    stream.button({ title: offer.title, command: ACCEPT_COMMAND, arguments: [offer, place] });
}

export function showUpdate(
  stream: vscode.ChatResponseStream,
  update: RunUpdate,
  folder: string | null,
): void {
  switch (update.type) {
    case 'text':
      return stream.markdown(update.text);
    case 'reply':
      for (const { verb, subject } of (update.toolCalls ?? []).map((call) => gistOf(call, folder)))
        stream.markdown(`\n\n*${literal(`${verb} ${previewOf(subject)}`.trim())}*\n\n`);
      return undefined;
    case 'result':
      if (update.isRefused) return stream.markdown('\n\n*Refused*\n\n');
      return update.isError ? stream.markdown(`\n\n*${literal(previewOf(update.text))}*\n\n`) : undefined;
    case 'steer':
      return stream.markdown(`\n\n> ${literal(previewOf(update.text, 300))}\n\n`);
    case 'branch_summary':
      return stream.markdown(inertMarkdown(update.text));
    case 'introduction':
      return stream.markdown(`\n\n*${literal(update.text)}*\n\n`);
    case 'plan':
      return stream.markdown(
        `\n\n${update.steps.map((step) => literal(previewOf(planLine(step), 200))).join('  \n')}\n\n`,
      );
    case 'progress':
      return stream.progress(literal(update.text));
    case 'approval':
      return ask(stream, update.approval);
    default:
      return undefined;
  }
}

/** The editor's own confirmation would remember "allow" by chat and by tool, not by Coppice's session. */
function ask(stream: vscode.ChatResponseStream, approval: Approval): void {
  const { id, kind, detail, run } = approval;
  const shown =
    kind === 'plan' ? inertMarkdown(detail) : detail && codeBlock(detail, kind === 'edit' ? 'diff' : 'text');
  stream.markdown(`\n\n**${literal(previewOf(headingOf(approval), 300))}**\n\n${shown}\n\n`);
  const offers = decisionsOn(approval).map(([title, decision]): Offer => ({
    title: forLabel(title),
    command: { type: 'approve', id, ...decision },
    isLasting: true,
  }));
  tell(stream, '', { sessionId: run.session.id, entryId: run.at }, offers);
}

/** A dialog asks for a form's answers, and for a reason that is left empty. */
function decisionsOn(approval: Approval): [title: string, Decision][] {
  const { choices, fields, kind } = approval;
  const refusal: [string, Decision] = [refusalOf(approval), { decision: 'deny' }];
  if (fields) return [['Answer…', { decision: 'once' }], refusal];
  const allowing: [string, Decision][] = choices?.map(({ name, value }) => [
    name,
    { decision: 'once', choice: value },
  ]) ?? [
    ['Allow', { decision: 'once' }],
    ['Allow for this session', { decision: 'session' }],
  ];
  if (kind === 'question') return [...allowing, refusal];
  return [...allowing, refusal, [`${refusal[0]}, and say why…`, { decision: 'deny', reason: '' }]];
}

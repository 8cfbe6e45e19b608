// What a button in the chat cannot hold: a form, or the reason for a refusal.
import * as vscode from 'vscode';
import { type Field, headingOf } from '../../agents/shown';
import { type Approval, type Decision, faultIn } from '../../engine/runs/approvals';
import type { Dialog } from '../dialogs/context';
import { forLabel, forMessage } from '../inert';
import { cancellation } from '../stopping';

/** It asks for a `reason` that is empty, and for the `values` of a form that has none. */
export const approve: Dialog<'approve'> = async ({ window }, command, sender) => {
  const approval = window.engine.runs.approvals.waiting.find(({ id }) => id === command.id);
  if (!approval) return window.run(command, sender);
  if (command.decision === 'deny' && command.reason === '') {
    const reason = await vscode.window.showInputBox(
      {
        title: forLabel(headingOf(approval)),
        prompt: 'What should the agent do instead?',
        ignoreFocusOut: true,
      },
      cancellation(approval.signal),
    );
    return reason === undefined ? undefined : window.run({ ...command, reason }, sender);
  }
  if (command.decision === 'deny' || !approval.fields || command.values) return window.run(command, sender);
  const values: NonNullable<Decision['values']> = {};
  for (const field of approval.fields) {
    const value = await askField(field, approval);
    if (value === undefined) return undefined;
    values[field.id] = value;
  }
  return window.run({ ...command, values }, sender);
};

async function askField(field: Field, approval: Approval): Promise<string | string[] | undefined> {
  const { type, options, isRequired } = field;
  const asked = [field.title, field.description].filter(Boolean).join(': ');
  const box = { title: forLabel(headingOf(approval)), placeHolder: asked, ignoreFocusOut: true };
  const token = cancellation(approval.signal);
  const items = options.map(({ value, name, description }) => ({
    value,
    label: forLabel(name),
    detail: description && forLabel(description),
  }));
  if (type === 'several')
    return (await vscode.window.showQuickPick(items, { ...box, canPickMany: true }, token))?.map(
      ({ value }) => value,
    );
  if (type === 'one') {
    const none = isRequired ? [] : [{ value: '', label: 'None of these', detail: undefined }];
    return (await vscode.window.showQuickPick([...items, ...none], box, token))?.value;
  }
  const validateInput = (text: string): string | undefined =>
    forMessage(faultIn(field, text) ?? '') || undefined;
  return vscode.window.showInputBox({ ...box, password: type === 'secret', validateInput }, token);
}

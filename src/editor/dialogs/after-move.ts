// The editor's say in what becomes of the files when an agent starts from another turn.
import * as vscode from 'vscode';
import { describePlan } from '../../api/wording/file-lists';
import type { FileDialogs } from '../../engine/host';
import { unsavedDocument } from '../documents';
import { settings } from '../settings';

const ANSWERS = {
  'Bring Files Along': 'bring',
  'Bring Them All': 'overwrite',
  'Leave Files': 'leave',
} as const;

export const FILE_DIALOGS: FileDialogs = {
  policy: settings.bringFiles,
  isUnsaved: async (path) => (await unsavedDocument(path)) !== undefined,

  async ask({ plan, when, otherBranch }) {
    const detail = [
      ...(otherBranch ? [otherBranch, ''] : []),
      ...describePlan(plan),
      '',
      'This can be undone.',
    ].join('\n');
    const canOverwrite = plan.some(({ hold, refusal }) => hold && !refusal);
    const titles = (Object.keys(ANSWERS) as (keyof typeof ANSWERS)[]).filter(
      (title) => canOverwrite || ANSWERS[title] !== 'overwrite',
    );
    const question = `First bring your files to how they stood ${when}?`;
    const title = await vscode.window.showInformationMessage(question, { modal: true, detail }, ...titles);
    return title && ANSWERS[title];
  },
};

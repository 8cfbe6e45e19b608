import * as vscode from 'vscode';
import type { Offer } from '../../api/wording/result';
import type { Finding } from '../../features/doctor/finding';
import { inProse, previewOf } from '../../tree/text';
import type { Dialog } from './context';

const MOST_NAMED = 3;
const REPAIR: Offer = { title: 'Repair', command: { type: 'checkSessions', repair: true }, isLasting: true };

let report: vscode.OutputChannel | undefined;

export const check: Dialog<'checkSessions'> = async ({ window }, command) => {
  const options = { location: vscode.ProgressLocation.Window, title: 'Checking sessions' };
  const outcome = await vscode.window.withProgress(options, () => window.run(command));
  const damaged = outcome.answer?.damaged ?? [];
  if (damaged.length === 0) return outcome;
  report ??= vscode.window.createOutputChannel('Coppice Check');
  report.replace(outcome.message);
  report.show(true);

  if (!command.repair) {
    const isRepairable = damaged.some((finding) => finding.isRepairable);
    const next = isRepairable ? 'A repair keeps the original bytes.' : 'See the report.';
    const message = `${titlesOf(damaged)} ${damaged.length === 1 ? 'is' : 'are'} damaged. ${next}`;
    return { ...outcome, type: 'failed', message, offers: isRepairable ? [REPAIR] : [] };
  }
  const mended = damaged.filter(({ repaired }) => repaired);
  const left = damaged.filter(({ repaired }) => !repaired);
  const sentences = [
    mended.length > 0 && `Repaired ${titlesOf(mended)}.`,
    left.length > 0 && `${titlesOf(left)} could not be repaired in full: see the report.`,
  ];
  return {
    ...outcome,
    type: left.length > 0 ? 'failed' : 'done',
    message: sentences.filter(Boolean).join(' '),
  };
};

function titlesOf(findings: Finding[]): string {
  const named = findings.slice(0, MOST_NAMED).map(({ title }) => `“${previewOf(title, 40)}”`);
  const more = findings.length > MOST_NAMED ? [`${findings.length - MOST_NAMED} more`] : [];
  return inProse([...named, ...more]);
}

import * as vscode from 'vscode';
import type { Desk } from '../sessions/desk';
import { checkSessions, describeDiagnosis, type Diagnosis } from '../sessions/doctor';
import { count } from '../tree/text';

export async function checkWithDialogs(desk: Desk): Promise<void> {
  const diagnosis = await check(desk, false);
  if (diagnosis.damaged.length === 0)
    return void vscode.window.showInformationMessage(describeDiagnosis(diagnosis));
  showReport(diagnosis);

  const question = `${count(diagnosis.damaged.length, 'session is', 'sessions are')} damaged. A repair keeps the original bytes.`;
  void vscode.window.showWarningMessage(question, 'Repair').then(async (chosen) => {
    if (!chosen) return;
    // A repair replaces the journal, so this window lets go of its own; the next write takes it back.
    if (!desk.session?.run) await desk.session?.release();
    showReport(await check(desk, true));
  });
}

async function check({ library }: Desk, repair: boolean): Promise<Diagnosis> {
  const options = { location: vscode.ProgressLocation.Window, title: 'Checking sessions' };
  return vscode.window.withProgress(options, () => checkSessions(library, repair));
}

let report: vscode.OutputChannel | undefined;

function showReport(diagnosis: Diagnosis): void {
  report ??= vscode.window.createOutputChannel('Coppice Check');
  report.replace(describeDiagnosis(diagnosis));
  report.show(true);
}

// Before anything is written, the user sees what would be shared, and ticks what stays hidden in it.
import * as vscode from 'vscode';
import type { Finding } from '../../features/share/mask';
import type { Masked, Prepared } from '../../features/share/share';
import { count } from '../../tree/text';
import { forLabel } from '../inert';

interface Row extends vscode.QuickPickItem {
  id: string;
}

const READ: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon('eye'),
  tooltip: 'Put this list aside, to read the page under it',
};

export function openPreview(title: string): vscode.WebviewPanel {
  const options = { enableScripts: true, localResourceRoots: [] };
  return vscode.window.createWebviewPanel('coppice.shared', title, vscode.ViewColumn.Active, options);
}

/** Undefined if the user gives up, which closing the preview also does. */
export async function review(prepared: Prepared, format: 'html' | 'markdown'): Promise<Masked | undefined> {
  const panel = openPreview('Preview, not shared yet');
  const show = ({ text }: Masked): void =>
    void (panel.webview.html = format === 'html' ? text : asPage(text));
  show(prepared.masked);
  try {
    return await tick(prepared, panel, show);
  } finally {
    panel.dispose();
  }
}

function tick(
  prepared: Prepared,
  panel: vscode.WebviewPanel,
  show: (masked: Masked) => void,
): Promise<Masked | undefined> {
  const picker = vscode.window.createQuickPick<Row>();
  const canSelectMany = prepared.findings.length > 0;
  Object.assign(picker, { canSelectMany, ignoreFocusOut: true, matchOnDescription: true, buttons: [READ] });
  const list = (rows: Row[], ticked: Row[]): void => {
    picker.title = `${count(rows.length, 'thing looks', 'things look')} private`;
    picker.items = rows;
    picker.selectedItems = ticked;
  };
  if (canSelectMany) {
    const rows = prepared.findings.map(rowOf);
    list(rows, rows);
    picker.placeholder = 'What is ticked stays hidden. Read the page for others.';
  } else {
    Object.assign(picker, {
      title: 'Nothing looks private',
      placeholder: 'Read the preview: a secret may have been missed.',
    });
    picker.items = [{ id: '', label: '$(check) Go on' }];
  }

  const unticked = (): string[] =>
    canSelectMany
      ? picker.items.filter((row) => !picker.selectedItems.includes(row)).map(({ id }) => id)
      : [];
  let isOpen = true;
  let shown = { kept: '', masked: prepared.masked };
  // One at a time, so that the last tick is the one that shows.
  let updating = Promise.resolve();
  async function update(): Promise<void> {
    const kept = unticked();
    if (!isOpen || kept.join('\n') === shown.kept) return;
    picker.busy = true;
    shown = { kept: kept.join('\n'), masked: await prepared.keeping(new Set(kept)) };
    if (!isOpen) return;
    picker.busy = false;
    show(shown.masked);
    const added = shown.masked.findings
      .filter(({ id }) => !picker.items.some((row) => row.id === id))
      .map(rowOf);
    if (added.length > 0) list([...picker.items, ...added], [...picker.selectedItems, ...added]);
  }

  return new Promise<Masked | undefined>((resolve, reject) => {
    const catchUp = (): Promise<void> => (updating = updating.then(update).catch(reject));
    picker.onDidChangeSelection(catchUp);
    picker.onDidAccept(() => catchUp().then(() => resolve(shown.masked)));
    let isPutAway = false;
    picker.onDidHide(() => isPutAway || resolve(undefined));
    picker.onDidTriggerButton(async () => {
      isPutAway = true;
      const ticked = picker.selectedItems;
      picker.hide();
      const isBack = await vscode.window.showWarningMessage('Nothing is shared yet.', 'Back to the List');
      if (!isBack || !isOpen) return resolve(undefined);
      isPutAway = false;
      picker.items = [...picker.items];
      picker.selectedItems = ticked;
      picker.show();
    });
    panel.onDidDispose(() => resolve(undefined));
    picker.show();
  }).finally(() => {
    isOpen = false;
    picker.dispose();
  });
}

function rowOf({ id, kind, hint, place }: Finding): Row {
  const isNumbered = hint !== id && id !== 'home';
  return {
    id,
    label: forLabel(isNumbered ? `«masked ${id}» ${place ?? kind}` : hint),
    description: forLabel(isNumbered ? (place ? `${hint}, ${kind}` : hint) : kind),
  };
}

/** Markdown is shown as the text that it is. */
function asPage(text: string): string {
  const escaped = text.replace(/[&<]/g, (char) => (char === '&' ? '&amp;' : '&lt;'));
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<pre style="white-space: pre-wrap; font-family: var(--vscode-editor-font-family)">${escaped}</pre>`;
}

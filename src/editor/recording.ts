// The editor's part in recording: it keeps an installed hook up to date, and tells runs of the user's saves.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Home } from '../store/home';
import { causeOf } from '../tree/errors';
import type { Saves } from '../workspace/snapshot/saves';
import { log } from './log';

export function supportRecording(home: Home): vscode.Disposable {
  const warn = (error: unknown): void => log.warn(`Recording: ${causeOf(error)}`);
  if (existsSync(home.hook))
    import('../workspace/hook/program')
      .then(({ refreshProgram }) => refreshProgram(home, __dirname))
      .catch(warn);

  let loading: Promise<Saves> | undefined;
  const saves = (): Promise<Saves> =>
    (loading ??= import('../workspace/snapshot/saves').then(({ Saves }) => new Saves(home)));
  const isWatched = ({ scheme }: vscode.Uri): boolean => scheme === 'file' && existsSync(home.records);
  return vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument((event) => {
      const { uri } = event.document;
      if (isWatched(uri))
        event.waitUntil(
          saves()
            .then((it) => it.before(uri.fsPath))
            .catch(warn),
        );
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (isWatched(uri))
        saves()
          .then((it) => it.after(uri.fsPath))
          .catch(warn);
    }),
  );
}

import * as vscode from 'vscode';
import type { ReadOptions } from '../ingest/import/incoming';
import { CoppiceError } from '../tree/errors';
import { forMessage } from './inert';

/** Work that ends sooner than this shows no notification at all. */
const WAIT_MS = 500;

/** Runs work with progress and Cancel. */
export async function withProgress<T>(
  title: string,
  work: (reading: Required<ReadOptions>) => Promise<T>,
): Promise<T> {
  const cancel = new AbortController();
  let show: ((increment: number) => void) | undefined;
  let shown = 0;
  const result = work({
    signal: cancel.signal,
    onProgress: (fraction) => {
      if (!show || fraction < shown + 0.01) return;
      show((fraction - shown) * 100);
      shown = fraction;
    },
  });
  const timer = setTimeout(() => {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: forMessage(title),
      cancellable: true,
    };
    void vscode.window.withProgress(options, (progress, token) => {
      show = (increment) => progress.report({ increment });
      token.onCancellationRequested(() => cancel.abort(new CoppiceError('Cancelled.')));
      return result.catch(() => undefined);
    });
  }, WAIT_MS);
  return result.finally(() => clearTimeout(timer));
}

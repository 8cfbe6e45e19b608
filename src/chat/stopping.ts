import * as vscode from 'vscode';

/**
 * Cancels the work on Stop and does not wait for it to notice: the editor throws away a result,
 * and the anchor in it, that comes more than a second late.
 */
export async function untilStopped<T>(
  signal: AbortSignal,
  work: (token: vscode.CancellationToken) => Thenable<T>,
): Promise<T> {
  if (signal.aborted) throw new vscode.CancellationError();
  const source = new vscode.CancellationTokenSource();
  const cancel = (): void => source.cancel();
  signal.addEventListener('abort', cancel);
  try {
    return await new Promise<T>((resolve, reject) => {
      source.token.onCancellationRequested(() => reject(new vscode.CancellationError()));
      work(source.token).then(resolve, reject);
    });
  } finally {
    signal.removeEventListener('abort', cancel);
    source.dispose();
  }
}

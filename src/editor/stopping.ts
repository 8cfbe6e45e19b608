// Between the engine's abort signals and the editor's cancellation tokens.
import * as vscode from 'vscode';

export function cancellation(signal: AbortSignal): vscode.CancellationToken {
  return {
    get isCancellationRequested() {
      return signal.aborted;
    },
    onCancellationRequested(listener) {
      const tell = (): void => void listener(undefined);
      signal.addEventListener('abort', tell);
      return new vscode.Disposable(() => signal.removeEventListener('abort', tell));
    },
  };
}

/** Does not wait for the work to notice a Stop: the editor throws away a chat's result that comes a second late. */
export async function untilStopped<T>(signal: AbortSignal, work: PromiseLike<T>): Promise<T> {
  let stop = (): void => undefined;
  const stopped = new Promise<never>((_, reject) => (stop = () => reject(new vscode.CancellationError())));
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  return Promise.race([work, stopped]).finally(() => signal.removeEventListener('abort', stop));
}

// A line that shows long work going on. Only a terminal gets it.
import { clip, previewOf } from '../tree/text';
import { showStatus } from './output';

/** Work that ends sooner shows nothing. */
const WAIT_MS = 400;

export async function withProgress<T>(
  title: string,
  work: (onProgress: (fraction: number) => void) => Promise<T>,
): Promise<T> {
  const start = Date.now();
  let done: number | undefined;
  const draw = (): void => {
    const figure =
      done === undefined ? `${Math.round((Date.now() - start) / 1000)} s` : `${Math.floor(done * 100)}%`;
    // A line that wraps could not be wiped.
    const room = Math.max(10, (process.stderr.columns || 80) / 2);
    showStatus(`${clip(previewOf(title), room)} … ${figure}`);
  };
  const timer = process.stderr.isTTY ? setInterval(draw, WAIT_MS) : undefined;
  try {
    return await work((fraction) => (done = fraction));
  } finally {
    clearInterval(timer);
    showStatus('');
  }
}

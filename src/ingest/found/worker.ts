// A sync with much to import runs on this thread, whose owner holds the lock.
import { parentPort, workerData } from 'node:worker_threads';
import { SessionStore } from '../../sessions/session-store';
import { Home } from '../../store/home';
import { Pass } from './pass';
import type { Assignment, Reply } from './pass-on-thread';

const { home, surroundings, failedStamps } = workerData as Assignment;
const reply = (message: Reply): void => parentPort?.postMessage(message);
const stopping = new AbortController();
// Its one message means stop. A failure ends the thread, and reaches its owner as an error.
parentPort?.once('message', () => stopping.abort()).unref();

void new Pass(new SessionStore(new Home(home), "a sync of other agents' sessions"), {
  signal: stopping.signal,
  onProgress: (fraction) => reply({ type: 'progress', fraction }),
  failedStamps,
})
  .run(surroundings)
  .then((report) => reply({ type: 'done', report, failedStamps }));

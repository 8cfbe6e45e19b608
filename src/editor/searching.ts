import { join } from 'node:path';
import { SearchThread } from '../features/search/search-thread';
import type { Window } from './window/window';

let thread: SearchThread | undefined;

/** The one thread that has the search index open. */
export const searchThread = ({ engine }: Window): SearchThread =>
  (thread ??= new SearchThread(join(__dirname, 'search-worker.cjs'), engine.store.home.root));

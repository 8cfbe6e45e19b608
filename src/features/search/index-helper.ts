// A thread that takes its share of a large backlog of sessions to index. A failure reaches its owner as an error.
import { workerData } from 'node:worker_threads';
import { Home } from '../../store/home';
import { SearchIndex } from './index/search-index';
import { findSqlite } from './index/sqlite';
import { type Backlog, workOff } from './indexing';

const { root, backlog } = workerData as { root: string; backlog: Backlog };
const [home, open] = [new Home(root), findSqlite()];

if (open) {
  const index = new SearchIndex(open, home.search);
  void workOff(home, index, backlog).finally(() => index.close());
}

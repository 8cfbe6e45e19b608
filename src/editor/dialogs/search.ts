import * as vscode from 'vscode';
import { isEmpty, LONGEST_QUERY, parseQuery } from '../../features/search/index/query';
import type { Hit } from '../../features/search/index/ranking';
import type { Listener } from '../../features/search/search-thread';
import type { Results } from '../../features/search/searcher';
import { causeOf } from '../../tree/errors';
import { count } from '../../tree/text';
import { log } from '../log';
import { searchThread } from '../searching';
import { agentFolders } from '../settings';
import type { Window } from '../window/window';
import type { Choice } from './choose';
import type { Dialog } from './context';
import { FILTER_BUTTON, pickFilter } from './search-filters';
import { showTurn, turnChoice } from './turn-links';

const MOST_RESULTS = 50;
const TITLE = 'Search all sessions';

const ATTACH = { iconPath: new vscode.ThemeIcon('attach'), tooltip: 'Attach to the Prompt' };

type Picked = Hit | { attached: Hit } | 'filter' | undefined;

let lastTyped = '';

export const searchAll: Dialog<'searchAll'> = async (context) => {
  for (let typed = lastTyped; ;) {
    const picked = await pickHit(context.window, typed);
    if (picked === undefined) return undefined;
    if (picked !== 'filter' && 'attached' in picked) {
      const { attachTurn } = await import('../navigator/mentions');
      const [attachment, navigator] = [
        await attachTurn(context.window, picked.attached),
        await context.navigator(),
      ];
      navigator.reveal(true);
      return void navigator.post({ type: 'attach', attachment });
    }
    if (picked !== 'filter') return showTurn(context, picked, { query: parseQuery(lastTyped).text });
    typed = [await pickFilter(context.window), lastTyped].filter(Boolean).join(' ');
  }
};

function pickHit(window: Window, typed: string): Promise<Picked> {
  const searches = searchThread(window);
  const picker = vscode.window.createQuickPick<Choice<Hit>>();
  // Left to itself, the editor moves the labels that hold the very text to the top.
  Object.assign(picker, { sortByLabel: false, matchOnDescription: false, buttons: [FILTER_BUTTON] });
  picker.placeholder = 'Words or "a phrase", from any agent and project';
  picker.value = typed;

  let isNewQuery = true;
  const listener: Listener = {
    onResults(results) {
      const active = isNewQuery ? undefined : picker.activeItems[0]?.value;
      isNewQuery = false;
      picker.items = results.hits.map((hit) => ({
        ...turnChoice(hit, hit.snippet),
        alwaysShow: true,
        buttons: [ATTACH],
      }));
      const same = picker.items.filter(
        ({ value }) => value?.turnId === active?.turnId && value?.sessionId === active?.sessionId,
      );
      if (same.length > 0) picker.activeItems = same;
      picker.title = `${TITLE}: ${describe(results)}`;
      picker.busy = results.progress !== undefined;
      if (!picker.busy) for (const problem of results.problems) log.warn(problem);
    },
    onError: (error) => Object.assign(picker, { title: `${TITLE}: ${causeOf(error)}`, busy: false }),
  };
  const search = (value: string): void => {
    const query = parseQuery((lastTyped = value.slice(0, LONGEST_QUERY)));
    if (query.filters.project === '.') query.filters.project = window.engine.host.workspace ?? '.';
    isNewQuery = true;
    picker.busy = !isEmpty(query);
    if (picker.busy) return searches.search(query, MOST_RESULTS);
    searches.stop();
    Object.assign(picker, { items: [], title: TITLE });
  };

  searches.begin(agentFolders(window.engine.host), listener);
  search(typed);
  picker.onDidChangeValue(search);
  picker.show();
  return new Promise<Picked>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].value));
    picker.onDidTriggerItemButton(({ item }) => resolve(item.value && { attached: item.value }));
    picker.onDidTriggerButton(() => resolve('filter'));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => {
    searches.end(listener);
    picker.dispose();
  });
}

function describe({ hits, progress, problems, failure }: Results): string {
  if (failure) return failure;
  const found = `${hits.length >= MOST_RESULTS ? 'the best ' : ''}${count(hits.length, 'turn')}`;
  if (progress) {
    const left = progress.total - progress.done;
    return `${found} so far${left > 0 ? `, ${count(left, 'session')} still to read` : ''}`;
  }
  const warning = problems.length > 0 ? ` (${count(problems.length, 'problem')}: see Output › Coppice)` : '';
  return (hits.length === 0 ? 'nothing found; try other words' : found) + warning;
}

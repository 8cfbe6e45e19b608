import { type KeyboardEvent, type ReactElement, useEffect } from 'react';
import type { Hit } from '../../src/api/page/views';
import { occurrences } from '../../src/features/search/index/matching';
import { figure, nameOf } from '../core/words';
import { useCard } from '../state/cards';
import { SEARCH_BOX } from '../state/keyboard';
import { current, select, showTurn } from '../state/navigation';
import { search, shownHit, stepHit } from '../state/search';
import { complain, getState, setState, useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { Icon, IconButton } from '../ui/icon';

const TYPING_MS = 160;
const LISTED = 8;

export function SearchBox(): ReactElement {
  const query = useNavigator((state) => state.query);
  const found = useNavigator((state) => state.search);
  // A reply that is streaming is searched again as its paragraphs end.
  const size = useNavigator(({ session, outline, live }) =>
    [
      outline.turns.length,
      session?.leafEntryId,
      live.get(session?.leafId ?? '')?.at(-1)?.blocks.length,
    ].join(),
  );
  const at = useNavigator(shownHit);
  const hits = found?.hits ?? [];

  useEffect(() => {
    if (!query.trim()) return setState({ search: null });
    const timer = setTimeout(() => void search(query).catch(complain), TYPING_MS);
    return () => clearTimeout(timer);
  }, [query, size]);

  const total = `${figure(hits.length)}${found?.isCut ? '+' : ''}`;
  return (
    <div className="search" role="search">
      <Icon name="search" />
      <input
        id={SEARCH_BOX}
        aria-label="Search every branch"
        placeholder="Search, or turn number"
        maxLength={1000}
        autoComplete="off"
        spellCheck={false}
        value={query}
        onChange={({ target }) => setState({ query: target.value, hit: null })}
        onKeyDown={onKeyDown}
      />
      <span className="tally" role="status">
        {found && (hits.length === 0 ? 'No results' : at < 0 ? `${total} found` : `${at + 1} of ${total}`)}
      </span>
      {hits.length > 0 && (
        <>
          <IconButton
            icon="arrow-up"
            name="Previous match"
            shortcut="Shift+Enter"
            onClick={() => void stepHit(-1)}
          />
          <IconButton icon="arrow-down" name="Next match" shortcut="Enter" onClick={() => void stepHit(1)} />
        </>
      )}
      {hits.length > 0 && at < 0 && (
        <div className="hits floating">
          {hits.slice(0, LISTED).map((hit) => (
            <HitRow key={hit.turnId} hit={hit} query={query} />
          ))}
        </div>
      )}
    </div>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.nativeEvent.isComposing) return;
  if (event.key === 'Enter' || event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    void stepHit(event.shiftKey || event.key === 'ArrowUp' ? -1 : 1);
  } else if (event.key === 'Escape') {
    setState({ query: '', hit: null });
    const piece = current();
    if (piece) select(piece.id, true);
  } else return;
  event.preventDefault();
}

function HitRow({ hit, query }: { hit: Hit; query: string }): ReactElement | undefined {
  const { outline } = getState();
  const turn = outline.get(hit.turnId);
  const card = useCard(hit.turnId);
  const text = hit.snippet || (card?.prompt ?? '');
  const [from, to] = occurrences(text, query)[0] ?? [-1, -1];
  return (
    turn && (
      <button
        className={classes('hit-row', { 'on-path': outline.isOnPath(turn) })}
        onClick={() => showTurn(turn.id)}
      >
        <strong>{nameOf(turn)}</strong>{' '}
        <span>
          {from < 0 ? (
            text
          ) : (
            <>
              {text.slice(0, from)}
              <mark>{text.slice(from, to)}</mark>
              {text.slice(to)}
            </>
          )}
        </span>
      </button>
    )
  );
}

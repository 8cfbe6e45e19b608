import type { ReactElement } from 'react';
import type { Card } from '../../src/api/page/views';
import { useNavigator } from '../state/store';
import { Icon } from './icon';

const MOST_COMMITS = 2;
const STATES = {
  uncommitted: 'Some of its lines are on disk, and in no commit yet',
  gone: 'Its lines are neither on disk nor in a commit',
};

/** The commits that a turn made or whose lines it wrote, and what became of the rest. */
export function FateFact({ card }: { card: Card }): ReactElement {
  const fate = useNavigator(({ fates }) => fates.get(card.id));
  const commits = new Map(
    [...(card.commits ?? []), ...(fate?.commits ?? [])].map(({ id, subject }) => [id.slice(0, 7), subject]),
  );
  return (
    <>
      {[...commits].slice(-MOST_COMMITS).map(([id, subject]) => (
        <span key={id} className="fact commit" title={subject}>
          <Icon name="git-commit" />
          {id}
        </span>
      ))}
      {fate?.state && fate.state !== 'committed' && (
        <span className="fate" title={STATES[fate.state]}>
          {fate.state}
        </span>
      )}
    </>
  );
}

import type { ReactElement } from 'react';
import { count } from '../core/words';
import { act, setState, useNavigator } from '../state/store';
import { Button } from '../ui/toolkit';
import { Banner } from './banner';

/** What goes on in scratch copies, wherever in the tree the user is. */
export function CopyBanner(): ReactElement | null {
  const runs = useNavigator(({ session }) => session?.runs)?.filter(({ isInCopy }) => isInCopy) ?? [];
  const isJudging = useNavigator(({ pane }) => pane?.type === 'race');
  const attempts = runs.filter(({ agent, isSideQuestion }) => agent && !isSideQuestion);
  const [first] = attempts;
  const waiting = attempts.filter(({ approvals }) => approvals.length > 0).length;
  const stop = (stopped: typeof runs) => (): void =>
    stopped.forEach(({ id }) => act({ type: 'stop', run: id }));
  return (
    <>
      {first && !isJudging && (
        <Banner
          icon={waiting > 0 ? 'bell-dot' : 'loading codicon-modifier-spin'}
          text={`${count(attempts.length, 'attempt')} running${waiting > 0 ? `, ${waiting} waiting for you` : ''}.`}
        >
          <Button onClick={() => setState({ pane: { type: 'race', turnId: first.turnId ?? '' } })}>
            Show
          </Button>
          <Button appearance="secondary" onClick={stop(attempts)}>
            Stop all
          </Button>
        </Banner>
      )}
      {runs
        .filter(({ agent }) => !agent)
        .map((run) => (
          <Banner
            key={run.id}
            icon="loading codicon-modifier-spin"
            text={run.progress ?? 'Working in a copy'}
          >
            <Button appearance="secondary" onClick={stop([run])}>
              Stop
            </Button>
          </Banner>
        ))}
    </>
  );
}

import { type ReactElement, useEffect } from 'react';
import type { FileDiff } from '../../src/api/page/share/shared-page';
import { PaneFrame } from '../pane/pane-frame';
import { useNavigator } from '../state/store';
import { Paged } from '../ui/paged';
import { useDiffs } from './shared-page';

const KINDS: Partial<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'place' };

const close = (): void => useDiffs.setState({ shown: null });

export function DiffPane({ diffs }: { diffs: FileDiff[] }): ReactElement {
  // Going to a turn, by the tree or the search, uncovers the conversation.
  useEffect(() => useNavigator.subscribe(({ scroll }, before) => scroll !== before.scroll && close()), []);
  return (
    <PaneFrame title="Changes" onClose={close}>
      <div ref={(body) => body?.focus()} className="pane-body" role="group" aria-label="Diffs" tabIndex={0}>
        {diffs.map(({ path, hunks }) => (
          <section key={path} className="diff">
            <h3>{path}</h3>
            {hunks ? (
              <Hunks lines={hunks.trimEnd().split('\n')} />
            ) : (
              <p className="quiet">No lines to show.</p>
            )}
          </section>
        ))}
      </div>
    </PaneFrame>
  );
}

function Hunks({ lines }: { lines: string[] }): ReactElement {
  return (
    <pre tabIndex={0}>
      <Paged total={lines.length} size={1000}>
        {(index) => (
          <span key={index} className={`diff-line ${KINDS[lines[index]?.[0] ?? ''] ?? ''}`}>
            {lines[index]}
          </span>
        )}
      </Paged>
    </pre>
  );
}

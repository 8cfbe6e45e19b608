import type { ReactElement } from 'react';
import { Icon } from './icon';

/** What marks a turn, on its card and in the conversation. */
export function Tags({ label, isCurrent }: { label: string | undefined; isCurrent: boolean }): ReactElement {
  return (
    <>
      {label && (
        <span className="tag label" title={label}>
          <Icon name="tag" />
          <span>{label}</span>
        </span>
      )}
      {isCurrent && <span className="tag current">Current</span>}
    </>
  );
}

import type { ReactElement } from 'react';
import type { ChangedFile } from '../../src/api/page/views';
import { figure } from '../core/words';

export function Lines({ files }: { files: ChangedFile[] }): ReactElement | false {
  const sum = (kind: 'added' | 'removed'): number =>
    files.reduce((all, { lines }) => all + (lines?.[kind] ?? 0), 0);
  return (
    files.some(({ lines }) => lines) && (
      <span className="lines">
        <span className="added">+{figure(sum('added'))}</span>{' '}
        <span className="removed">−{figure(sum('removed'))}</span>
      </span>
    )
  );
}

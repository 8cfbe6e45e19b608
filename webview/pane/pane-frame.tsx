import type { ReactElement, ReactNode } from 'react';
import { IconButton } from '../ui/icon';

interface PaneFrameProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

export function PaneFrame({ title, onClose, children }: PaneFrameProps): ReactElement {
  return (
    <aside className="pane" aria-label={title}>
      <div className="pane-head">
        <h2>{title}</h2>
        <IconButton icon="close" name="Close" shortcut="Escape" onClick={onClose} />
      </div>
      {children}
    </aside>
  );
}

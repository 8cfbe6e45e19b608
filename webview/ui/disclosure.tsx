import { type ReactElement, type ReactNode, useState } from 'react';
import { Icon } from './icon';

interface DisclosureProps {
  summary: ReactNode;
  className?: string;
  /** Opens it; the user may still close it. */
  open?: boolean;
  children: ReactNode;
}

/** Folded content, which is not rendered until it is opened. */
export function Disclosure({ summary, className = '', open, children }: DisclosureProps): ReactElement {
  const [isOpen, setOpen] = useState(open);
  return (
    <details
      className={`disclosure ${className}`}
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        {summary}
      </summary>
      {isOpen && <div className="disclosed">{children}</div>}
    </details>
  );
}

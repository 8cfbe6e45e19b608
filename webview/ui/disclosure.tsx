import { type ReactElement, type ReactNode, useState } from 'react';
import { Icon } from './icon';

interface DisclosureProps {
  summary: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Folded content, which is not rendered until it is opened. */
export function Disclosure({ summary, className = '', children }: DisclosureProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      className={`disclosure ${className}`}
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

import type { MouseEventHandler, ReactElement } from 'react';

export function Icon({ name }: { name: string }): ReactElement {
  return <span className={`codicon codicon-${name}`} aria-hidden />;
}

interface IconButtonProps {
  icon: string;
  name: string;
  shortcut?: string;
  disabled?: boolean;
  onClick: MouseEventHandler<HTMLElement>;
}

export function IconButton({ icon, name, shortcut, ...button }: IconButtonProps): ReactElement {
  return (
    <button
      className="icon-button"
      aria-label={name}
      title={shortcut ? `${name} (${shortcut})` : name}
      {...button}
    >
      <Icon name={icon} />
    </button>
  );
}

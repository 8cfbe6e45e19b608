import type { ReactElement } from 'react';
import type { Excerpt, Said } from '../../src/api/page/views';
import { count } from '../core/words';
import { open } from '../state/store';
import { Icon } from '../ui/icon';
import { Attachments } from './attachments';

/** The one line of something folded. */
export function Title({ icon, name, detail }: { icon: string; name: string; detail?: string }): ReactElement {
  return (
    <>
      <Icon name={icon} />
      <strong>{name}</strong> <span className="detail">{detail}</span>
    </>
  );
}

/** What belongs to a text besides its excerpt. */
export function Rest({ said }: { said: Said }): ReactElement {
  return (
    <>
      {said.more > 0 && (
        <button className="link more" onClick={() => open({ type: 'text', entryId: said.entryId })}>
          Open all of it in an editor ({count(said.more, 'more character')})
        </button>
      )}
      <Attachments attachments={said.attachments} />
    </>
  );
}

export function More({ excerpt: { more } }: { excerpt: Excerpt }): ReactElement | false {
  return more > 0 && <p className="quiet">… and {count(more, 'more character')}</p>;
}

import type { ReactElement } from 'react';
import type { Attachment } from '../../src/api/page/views';
import { useAnswer } from '../state/answer';
import { Icon } from '../ui/icon';

export function Attachments({ attachments }: { attachments: Attachment[] }): ReactElement | false {
  return (
    attachments.length > 0 && (
      <div className="attachments">
        {attachments.map((attached, index) =>
          attached.mime.startsWith('image/') ? (
            <Picture key={index} {...attached} />
          ) : (
            <Chip key={index} icon="file" name={attached.name} />
          ),
        )}
      </div>
    )
  );
}

function Picture({ name, mime, blob }: Attachment): ReactElement {
  const { value, error } = useAnswer({ type: 'image', blob });
  if (!value)
    return <Chip icon={error ? 'warning' : 'file-media'} name={error ? `${name}: ${error}` : name} />;
  return <img src={`data:${mime};base64,${value}`} alt={name} title={name} />;
}

export function Chip({ icon, name }: { icon: string; name: string }): ReactElement {
  return (
    <span className="chip">
      <Icon name={icon} />
      {name}
    </span>
  );
}

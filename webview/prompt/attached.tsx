import type { ReactElement } from 'react';
import type { Attachment } from '../../src/api/page/views';
import { useAnswer } from '../state/answer';
import { attach, focusPrompt, usePrompt, write } from '../state/prompt';
import { useNavigator } from '../state/store';
import { Icon, IconButton } from '../ui/icon';

/** What goes with the prompt. The editor's selection is only offered: nothing is sent unasked. */
export function Attached(): ReactElement | false {
  const attachments = usePrompt(({ unsent }) => unsent.attachments);
  const selection = useNavigator(({ setup }) => setup?.selection);
  const isOffered = selection !== undefined && !attachments.some(({ name }) => name === selection);
  const remove = (attachment: Attachment): void => {
    write({ attachments: attachments.filter((other) => other !== attachment) });
    focusPrompt();
  };
  const addSelection = (): void => {
    attach(Promise.resolve({ type: 'attachSelection' }));
    focusPrompt();
  };
  return (
    (attachments.length > 0 || isOffered) && (
      <div className="attached">
        {attachments.map((attachment) => (
          <span key={attachment.name + attachment.blob} className="chip">
            <Thumbnail {...attachment} />
            <span>{attachment.name}</span>
            <IconButton icon="close" name={`Remove ${attachment.name}`} onClick={() => remove(attachment)} />
          </span>
        ))}
        {isOffered && (
          <button
            className="chip offered"
            aria-label={`Attach the selection, ${selection}`}
            title="Attach the editor’s selection"
            onClick={addSelection}
          >
            <Icon name="add" />
            <span>{selection}</span>
          </button>
        )}
      </div>
    )
  );
}

function Thumbnail({ mime, blob }: Attachment): ReactElement {
  const { value } = useAnswer(mime.startsWith('image/') ? { type: 'image', blob } : undefined);
  return value ? <img src={`data:${mime};base64,${value}`} alt="" /> : <Icon name="file" />;
}

import type { ReactElement } from 'react';
import type { ChangedFile, ChangeList } from '../../src/api/page/views';
import { count } from '../core/words';
import { act } from '../state/store';
import { Icon } from '../ui/icon';
import { Lines } from '../ui/lines';
import { Paged } from '../ui/paged';

const ICONS = { added: 'diff-added', deleted: 'diff-removed', modified: 'diff-modified' };

interface FileListProps {
  changes: ChangeList;
  verb: string;
  /** Where the changes end, and where they begin if not with that turn. */
  span: { turn: string; from?: string };
}

export function FileList({ changes: { files, doubts }, verb, span }: FileListProps): ReactElement {
  const show = (path?: string): void => act({ type: 'diff', ...span, path });
  return (
    <>
      {files.length > 0 && (
        <section className="files">
          <h3>
            <button
              disabled={!files.some((file) => file.hasDiff)}
              title="Open all changes"
              onClick={() => show()}
            >
              <Icon name="diff-multiple" />
              {count(files.length, 'file')} {verb}
              {files.length > 1 && <Lines files={files} />}
            </button>
          </h3>
          <Paged total={files.length} size={12}>
            {(index) => files[index] && <FileLine key={index} file={files[index]} onOpen={show} />}
          </Paged>
        </section>
      )}
      {doubts.length > 0 && <p className="doubts quiet">{doubts.join(' ')}</p>}
    </>
  );
}

function FileLine({ file, onOpen }: { file: ChangedFile; onOpen: (path: string) => void }): ReactElement {
  const { path, from, status, gap, hasDiff } = file;
  const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));
  return (
    <button
      disabled={!hasDiff}
      title={gap ? `${path} is not known whole: ${gap}` : `Open the diff of ${path}`}
      onClick={() => onOpen(path)}
    >
      <Icon name={gap ? 'question' : from ? 'diff-renamed' : status ? ICONS[status] : 'file'} />
      {path.slice(cut + 1)}{' '}
      <span className="detail">{from ? `was ${from}` : path.slice(0, Math.max(cut, 0))}</span>
      {gap && <span className="gap">{hasDiff ? 'hunks only' : 'not known'}</span>}
      <Lines files={[file]} />
    </button>
  );
}

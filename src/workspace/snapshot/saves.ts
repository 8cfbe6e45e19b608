// What the user saves in the editor while an agent works in the folder, so that it does not pass for the turn's.
import { basename, dirname, join } from 'node:path';
import { StoredBlobs } from '../../store/blobs';
import type { Home } from '../../store/home';
import type { FileState } from '../../tree/entries';
import { changeBetween, changesNothing } from '../../tree/file-change';
import { DiskReader } from '../disk-reader';
import { IgnoreRules } from '../git/ignore-rules';
import { pathWithin, real } from '../paths';
import { FolderActivity, USER } from './activity';
import { INSTALLED } from './survey';

export class Saves {
  private readonly underWay = new Map<string, FileState>();
  private readonly activity: FolderActivity;

  constructor(private readonly home: Home) {
    this.activity = new FolderActivity(home);
  }

  async before(path: string): Promise<void> {
    const file = resolved(path);
    const [worker] = await this.activity.workersAround(file);
    if (worker && isRecorded(worker.path, file)) this.underWay.set(path, await this.read(file));
  }

  async after(path: string): Promise<void> {
    const [file, before] = [resolved(path), this.underWay.get(path)];
    if (!before) return;
    this.underWay.delete(path);
    const change = changeBetween(basename(file), before, await this.read(file));
    if (!changesNothing(change)) await this.activity.noteWriting(USER, dirname(file), [change]);
  }

  private read(file: string): Promise<FileState> {
    return new DiskReader(dirname(file)).read(basename(file), new StoredBlobs(this.home));
  }
}

/** Also for a file that the save will make. */
const resolved = (path: string): string => real(join(real(dirname(path)), basename(path)));

const isRecorded = (root: string, file: string): boolean =>
  !pathWithin(root, file)
    ?.split('/')
    .some((name) => name === '.git' || name === INSTALLED) &&
  IgnoreRules.of(root).ignoredPart(file) === undefined;

import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { StoredBlobs } from '../../store/blobs';
import type { Home } from '../../store/home';
import { CoppiceError } from '../../tree/errors';
import { pathWithin, real } from '../paths';
import { isRepository } from './git';
import { keyFor, Shelf, sightings } from './shelf';
import type { Sighting, Sightings } from './sightings';
import { changesSince, type SeenChange, type Snapshot, type Subject, takeSnapshot } from './snapshot';

/** By folder, the files that were last seen there, so that they need not be read again. */
export const lastSeenIn = (home: Home): Shelf<[string, Sighting | null][]> =>
  new Shelf(home, 'folders', sightings);

/** Looks at one folder before and after work in it. The folder must be one that the user trusts. */
export class Recorder {
  readonly root: string;
  private readonly subject: Subject;

  constructor(
    private readonly home: Home,
    folder: string,
  ) {
    const root = (this.root = realpathSync.native(folder));
    // It holds keys and passwords, which nothing there says to ignore.
    if (pathWithin(root, real(homedir())) !== undefined && !isRepository(root))
      throw new CoppiceError('a whole home folder is never recorded');
    const store = pathWithin(root, real(home.root));
    const own = store ? [store] : store === '' ? home.ownPaths.map((it) => pathWithin(home.root, it)) : [];
    this.subject = { root, blobs: new StoredBlobs(home), leftOut: own.filter((it) => it !== undefined) };
  }

  async snapshot(): Promise<Snapshot> {
    const [shelf, key] = [lastSeenIn(this.home), keyFor(this.root)];
    const earlier: Sightings = new Map(await shelf.read(key));
    const snapshot = await takeSnapshot(this.subject, earlier);
    const stamped = [...snapshot.files].filter(([, seen]) => seen?.blob && seen.stamp);
    if (stamped.some(([path, seen]) => earlier.get(path) !== seen)) await shelf.write(key, stamped);
    return snapshot;
  }

  changesSince(start: Snapshot): Promise<SeenChange[]> {
    return changesSince(this.subject, start);
  }
}

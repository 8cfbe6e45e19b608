// Where recordings wait outside any journal.
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS } from '../tree/durations';
import { ifMissing } from '../tree/errors';
import { parseJson } from '../tree/json';
import { PRIVATE_FILE, renameOver, TEMPORARY_SUFFIX } from './durable';
import type { Home } from './home';

/** A name that is safe for a file, whatever the text. */
export const keyFor = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 24);

/**
 * A folder of small JSON files. An agent waits for each write, so none is synced: one that a power cut
 * damages reads as absent, and its turn as not recorded.
 */
export class JsonFolder<Item> {
  readonly folder: string;

  constructor(
    home: Home,
    name: string,
    private readonly schema: { safeParse(value: unknown): { data?: Item } },
  ) {
    this.folder = join(home.records, name);
  }

  async keys(): Promise<string[]> {
    const names = (await readdir(this.folder).catch(ifMissing)) ?? [];
    return names.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
  }

  async read(key: string): Promise<Item | undefined> {
    const text = await readFile(this.path(key), 'utf8').catch(ifMissing);
    return text === undefined ? undefined : this.schema.safeParse(parseJson(text)).data;
  }

  async write(key: string, item: Item): Promise<void> {
    const temporary = `${this.path(key)}.${process.pid}-${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    try {
      await writeFile(temporary, JSON.stringify(item), { mode: PRIVATE_FILE });
      await renameOver(temporary, this.path(key));
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
  }

  remove(key: string): Promise<void> {
    return rm(this.path(key), { force: true });
  }

  /** Files of any kind, such as those that a killed write left. */
  async removeOlderThan(days: number, isSpared?: (name: string) => Promise<boolean>): Promise<void> {
    for (const name of (await readdir(this.folder).catch(ifMissing)) ?? []) {
      const path = join(this.folder, name);
      const file = await stat(path).catch(ifMissing);
      const isOld = file && Date.now() - file.mtimeMs > days * DAY_MS;
      if (isOld && !(await isSpared?.(name))) await rm(path, { force: true });
    }
  }

  path(key: string): string {
    return join(this.folder, `${key}.json`);
  }
}

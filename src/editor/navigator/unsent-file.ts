// The editor writes an extension's state only now and then, so a reload would lose what was typed last.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PRIVATE_FILE } from '../../store/durable';
import { type Unsent, unsent } from '../../tree/draft';
import { parseJson } from '../../tree/json';

/** Keeps what the prompt box holds, from one key to the next. */
export class UnsentFile {
  private latest: Unsent | undefined;

  constructor(private readonly path: string) {}

  read(): Unsent | undefined {
    try {
      return this.latest ?? unsent.safeParse(parseJson(readFileSync(this.path, 'utf8'))).data;
    } catch {
      return undefined;
    }
  }

  /** At once, since a window that reloads ends its host without waiting. */
  keep(value: Unsent): void {
    this.latest = value;
    const temporary = `${this.path}.${process.pid}`;
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(temporary, JSON.stringify(value), { mode: PRIVATE_FILE });
    renameSync(temporary, this.path);
  }
}

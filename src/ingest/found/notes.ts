// What is worked out from a whole session, remembered until the session changes.
import { readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { PRIVATE_FILE } from '../../store/durable';
import type { Home } from '../../store/home';
import type { KnownSession } from './every-session';
import { versionOf } from './naming';

export class SessionNotes<Value> {
  private readonly schema: z.ZodType<{ version: string; value: Value }>;

  /** Put a number in the name, and raise it when the value would come out differently. */
  constructor(
    private readonly name: string,
    value: z.ZodType<Value>,
  ) {
    this.schema = z.object({ version: z.string(), value });
  }

  find(home: Home, session: KnownSession): Value | undefined {
    try {
      const saved = this.schema.parse(JSON.parse(readFileSync(this.pathOf(home, session), 'utf8')));
      return saved.version === versionOf(session) ? saved.value : undefined;
    } catch {
      return undefined;
    }
  }

  async get(home: Home, session: KnownSession, workOut: () => Promise<Value>): Promise<Value> {
    const known = this.find(home, session);
    if (known !== undefined) return known;
    const value = await workOut();
    const text = JSON.stringify({ version: versionOf(session), value });
    // Not synced, and no failure: half of it reads as none.
    await mkdir(home.notes(session.id), { recursive: true, mode: 0o700 })
      .then(() => writeFile(this.pathOf(home, session), text, { mode: PRIVATE_FILE }))
      .catch(() => undefined);
    return value;
  }

  private pathOf(home: Home, { id }: KnownSession): string {
    return join(home.notes(id), `${this.name}.json`);
  }
}

import { open, rm, utimes } from 'node:fs/promises';
import { writeWhole } from './durable';
import type { Home } from './home';
import { contentIn, isPacked, packed } from './packed';

/** Stores a journal compressed until its next write. It is replaced whole or not at all. The caller holds the lock. */
export async function packJournal(home: Home, id: string): Promise<void> {
  const path = home.journal(id);
  const file = await open(path, 'r');
  const [isDone, { atime, mtime }] = [isPacked(file), await file.stat()];
  await file.close();
  if (isDone) return;
  await writeWhole(path, packed(contentIn(path)));
  await utimes(path, atime, mtime);
  await rm(home.index(id), { force: true });
}

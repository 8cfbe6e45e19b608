import { createReadStream, fstatSync, statSync, writeSync } from 'node:fs';
import { type FileHandle, open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CoppiceError, ifMissing } from '../tree/errors';
import { ensureFolder, syncFolder, writeWhole } from './durable';
import type { Home } from './home';
import { type Journal, refuseOversize } from './journal';

const LINE_END = Buffer.from('\n');

/** Appends to a journal. Only the holder of the session's lock has one, and calls it one at a time. */
export class JournalWriter {
  /** What had to be put right on the way. */
  readonly notices: string[] = [];
  /** Bytes past the journal's end are this writer's own, from a write that failed. */
  private failed = false;
  /** Whoever named the file may have died before syncing its folder. */
  private isNameDurable = false;

  private constructor(
    private readonly home: Home,
    private readonly journal: Journal,
    private file: FileHandle,
    private inode: number,
  ) {}

  static async open(home: Home, journal: Journal): Promise<JournalWriter> {
    await journal.refresh();
    requireHeader(journal);
    if (journal.isPacked && !journal.isDeleted) {
      if (journal.index.isDamaged)
        await writeWhole(home.damaged(journal.id, 'original'), createReadStream(journal.path));
      await writeWhole(journal.path, journal.bytes(0));
      await journal.reopen();
    }
    const file = await open(journal.path, 'r+').catch(ifMissing);
    if (!file)
      throw new CoppiceError(
        'This session has been deleted. Restore it from the trash, or fork it to keep what is still open here.',
      );
    const writer = new JournalWriter(home, journal, file, 0);
    try {
      writer.inode = fstatSync(file.fd).ino;
      await writer.prepare();
      return writer;
    } catch (error) {
      await writer.close();
      throw error;
    }
  }

  /** Resolves once the lines are durable; only then are they in the tree. */
  async append(lines: Buffer): Promise<void> {
    await this.prepare();
    const { end, needsLineEnd } = this.journal.index;
    const bytes = needsLineEnd ? Buffer.concat([LINE_END, lines]) : lines;
    refuseOversize(end + bytes.length);
    if (!this.isNameDurable) await syncFolder(this.home.sessions);
    this.isNameDurable = true;
    const { isUntouched } = this.journal;
    try {
      // Only the sync waits for the disk. The rest is quicker than a trip through the thread pool.
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.file.fd, bytes, done, bytes.length - done, end + done);
      }
      await this.file.datasync();
    } catch (error) {
      this.failed = true;
      // If the disk still refuses, the next append tries again.
      await this.prepare().catch(() => undefined);
      throw error;
    }
    this.journal.commit(bytes, isUntouched);
  }

  close(): Promise<void> {
    return this.file.close();
  }

  /** Makes sure that the file is still there and ends where the journal does. */
  private async prepare(): Promise<void> {
    const { journal } = this;
    const onDisk = statSync(journal.path, { throwIfNoEntry: false });
    if (onDisk?.ino !== this.inode) await this.putBack(onDisk !== undefined);
    else if (onDisk.size !== journal.index.end) {
      if (!this.failed) await journal.refresh();
      requireHeader(journal);
      if (onDisk.size > journal.index.end) await this.cutTail();
    }
    this.failed = false;
  }

  private async cutTail(): Promise<void> {
    const { index, id } = this.journal;
    const kept = this.home.damaged(id, 'tail');
    await writeWhole(kept, this.journal.bytes(index.end));
    await this.file.truncate(index.end);
    index.unfinished = 0;
    this.notices.push(`An unfinished write was taken off the journal's end, and is kept in ${kept}.`);
    await this.file.datasync();
  }

  /** The open file outlives its name, so a journal that was deleted or replaced can be written again. */
  private async putBack(replaced: boolean): Promise<void> {
    const { journal } = this;
    if (replaced) {
      const kept = this.home.damaged(journal.id, 'replacement');
      await ensureFolder(dirname(kept));
      await rename(journal.path, kept);
      this.notices.push(`Something replaced the journal while it was open. That file is kept in ${kept}.`);
    }

    await writeWhole(journal.path, journal.bytes(0, journal.index.end));
    if (!replaced) this.notices.push('The journal was deleted while it was open, and has been saved again.');
    await journal.reopen();
    const previous = this.file;
    this.file = await open(journal.path, 'r+');
    await previous.close();
    this.inode = (await this.file.stat()).ino;
  }
}

function requireHeader({ id, index }: Journal): void {
  if (index.header) return;
  throw new CoppiceError(
    `The header of ${id} is damaged, so nothing is written to it. Repair it with “Coppice: Check Sessions” or “coppice doctor --repair”.`,
  );
}

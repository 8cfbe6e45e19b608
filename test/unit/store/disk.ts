// Stands between the store and real files. It can fail any operation, and it knows what was synced,
// so it can tell what a crash at any moment would leave.
import fs from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join, relative } from 'node:path';

/** Every file's bytes, by relative path. */
export type Image = Map<string, Buffer>;

export interface Operation {
  name: string;
  path: string;
}

/** An error code, `short` to write only half, or `skip` to report success and do nothing. */
export type Fault = 'ENOSPC' | 'EACCES' | 'EIO' | 'short' | 'skip';

/** A file, whatever its name is. */
interface Inode {
  synced: Buffer;
}

const BY_PATH = [
  'open',
  'mkdir',
  'rename',
  'rm',
  'rmdir',
  'readFile',
  'writeFile',
  'readdir',
  'stat',
  'utimes',
];
const BY_HANDLE = ['read', 'write', 'sync', 'datasync', 'truncate', 'stat', 'close'];

export class Disk {
  /** Called before each operation inside the folder. */
  intercept: (operation: Operation) => Fault | undefined = () => undefined;

  private readonly inodes = new Map<number, Inode>();
  /** Each folder's names as of its last sync; a subfolder has no inode. */
  private readonly syncedNames = new Map<string, [name: string, inode: Inode | undefined][]>();
  private readonly real = { ...fs.promises };
  private readonly realWriteSync = fs.writeSync;
  private readonly pathsByDescriptor = new Map<number, string>();

  /** The folder is empty, and already durable. */
  constructor(readonly folder: string) {
    for (const name of BY_PATH) {
      const call = (...args: unknown[]) => this.byPath(name, args);
      Object.assign(fs.promises, { [name]: call });
    }
    fs.writeSync = (descriptor, ...args) => this.writeSync(descriptor, args);
    syncBuiltinESMExports();
  }

  detach() {
    Object.assign(fs.promises, Object.fromEntries(BY_PATH.map((name) => [name, this.real[name]])));
    fs.writeSync = this.realWriteSync;
    syncBuiltinESMExports();
  }

  /** What each kind of crash would leave, were it to happen now. */
  afterCrash(): Record<string, Image> {
    const paths = fs
      .readdirSync(this.folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => fs.statSync(join(this.folder, path)).isFile());
    const withAllNames = (content: (now: Buffer, synced: Buffer) => Buffer): Image =>
      new Map(
        paths.map((path) => {
          const file = join(this.folder, path);
          return [path, content(fs.readFileSync(file), this.inodeOf(file).synced)];
        }),
      );
    return {
      'a kill': withAllNames((now) => now),
      'a power cut': new Map(this.syncedFiles(this.folder)),
      'a power cut that keeps names': withAllNames((_, synced) => synced),
      'a power cut that keeps sizes': withAllNames((now, synced) => Buffer.concat([synced], now.length)),
    };
  }

  private *syncedFiles(folder: string): Generator<[string, Buffer]> {
    for (const [name, inode] of this.syncedNames.get(folder) ?? []) {
      if (inode) yield [relative(this.folder, join(folder, name)), inode.synced];
      else yield* this.syncedFiles(join(folder, name));
    }
  }

  private inodeOf(path: string, isNew = false): Inode {
    const { ino } = fs.statSync(path);
    const inode = (!isNew && this.inodes.get(ino)) || { synced: Buffer.alloc(0) };
    this.inodes.set(ino, inode);
    return inode;
  }

  private sync(path: string) {
    if (!path.startsWith(this.folder)) return;
    if (fs.statSync(path).isFile()) return void (this.inodeOf(path).synced = fs.readFileSync(path));
    const names = fs.readdirSync(path, { withFileTypes: true });
    this.syncedNames.set(
      path,
      names.map((item) => [item.name, item.isFile() ? this.inodeOf(join(path, item.name)) : undefined]),
    );
  }

  private faultFor(name: string, path: string): Fault | undefined {
    return path.startsWith(this.folder)
      ? this.intercept({ name, path: relative(this.folder, path) })
      : undefined;
  }

  private async byPath(name: string, args: unknown[]) {
    const path = String(args[0]);
    const fault = this.faultFor(name, path);
    if (fault === 'short' && name === 'writeFile') {
      fs.writeFileSync(path, String(args[1]).slice(0, String(args[1]).length / 2));
      throw failure('ENOSPC');
    }
    if (isError(fault)) throw failure(fault);

    const isNew = (name === 'open' || name === 'writeFile') && !fs.existsSync(path);
    const result = await this.real[name](...args);
    // The number of a deleted file is soon given to another.
    if (isNew) this.inodeOf(path, true);
    return name === 'open' ? this.wrap(result, path) : result;
  }

  private writeSync(descriptor: number, args: unknown[]) {
    const fault = this.faultFor('write', this.pathsByDescriptor.get(descriptor) ?? '');
    if (isError(fault)) throw failure(fault);
    if (fault === 'short') args[2] = Math.ceil(Number(args[2]) / 2);
    return this.realWriteSync(descriptor, ...args);
  }

  private wrap(handle: FileHandle, path: string): FileHandle {
    const { fd } = handle;
    this.pathsByDescriptor.set(fd, path);
    for (const name of BY_HANDLE) {
      const real = handle[name].bind(handle);
      handle[name] = async (...args: unknown[]) => {
        const fault = this.faultFor(name, path);
        // The descriptor goes whatever `close` says.
        if (name === 'close') this.pathsByDescriptor.delete(fd);
        if (name === 'close') await real();
        if (isError(fault)) throw failure(fault);
        if (fault === 'skip' || name === 'close') return undefined;
        if (name.endsWith('sync')) return this.sync(path);
        if (fault === 'short' && name === 'write') args[2] = Math.ceil(Number(args[2]) / 2);
        return real(...args);
      };
    }
    return handle;
  }
}

const isError = (fault: Fault | undefined): fault is Fault => fault?.startsWith('E') ?? false;

const failure = (code: string) => Object.assign(new Error(`${code}: injected`), { code });

export function writeImage(image: Image, folder: string) {
  for (const [path, bytes] of image) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), bytes);
  }
}

// What the disk alone costs: blocking calls, with no parsing and no lock.
import { closeSync, fdatasyncSync, openSync, readdirSync, readSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { costOf, medianTime } from './meter';

const chunk = Buffer.alloc(1 << 20, 'x');

export const floor = {
  read: (path: string) =>
    costOf(() => {
      const file = openSync(path, 'r');
      let bytes = 0;
      for (let read = -1; read !== 0; bytes += read) read = readSync(file, chunk);
      closeSync(file);
      return bytes;
    }, Number),

  write: (path: string, bytes: number) =>
    costOf(() => {
      const file = openSync(path, 'wx');
      for (let left = bytes; left > 0;) left -= writeSync(file, chunk, 0, Math.min(left, chunk.length));
      fdatasyncSync(file);
      closeSync(file);
      return bytes;
    }, Number),

  stat: (folder: string) =>
    costOf(() => readdirSync(folder).map((name) => statSync(join(folder, name))).length, Number),

  append: (path: string, times: number, text: string) => {
    const file = openSync(path, 'a');
    return medianTime(times, () => {
      writeSync(file, text);
      fdatasyncSync(file);
    });
  },
};

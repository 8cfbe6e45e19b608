// Changing another program's settings, which happens only when the user asks.
import { isUtf8 } from 'node:buffer';
import { chmod, readFile, realpath, stat } from 'node:fs/promises';
import { writeWhole } from '../store/durable';
import { causeOf, CoppiceError, ifMissing } from '../tree/errors';

const ANY_WRITE = 0o222;

/** Gives what does the writing, or undefined when nothing would change. A link, as into a dotfiles folder, stays one. */
export async function prepareEdit(
  path: string,
  edit: (text: string) => string,
  empty = '{}\n',
): Promise<(() => Promise<void>) | undefined> {
  const refuse = (error: unknown): never => {
    throw new CoppiceError(`${path} is left as it is: ${causeOf(error)}.`);
  };
  try {
    const file = (await realpath(path).catch(ifMissing)) ?? path;
    const [bytes, stats] = await Promise.all([readFile(file).catch(ifMissing), stat(file).catch(ifMissing)]);
    if (bytes && !isUtf8(bytes)) throw new CoppiceError('it is not UTF-8');
    const text = bytes?.toString() ?? empty;
    const edited = edit(text);
    if (edited === text) return undefined;
    if (stats && (stats.mode & ANY_WRITE) === 0) throw new CoppiceError('it is read-only');
    return async () => {
      await writeWhole(file, [edited]).catch(refuse);
      if (stats) await chmod(file, stats.mode);
    };
  } catch (error) {
    return refuse(error);
  }
}

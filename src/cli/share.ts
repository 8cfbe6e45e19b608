// `export` to a format that is for people to read.
import { homedir } from 'node:os';
import { learnFiles } from '../sessions/commands/files';
import { save } from '../sessions/copy/save';
import { count } from '../tree/text';
import { entryAt, type Options, store, withService } from './command';
import { print, printFile, say } from './output';

export interface ShareOptions extends Options {
  out?: string;
  force?: boolean;
  branch?: boolean;
  mask?: boolean;
}

export function share(id: string, name: 'html' | 'markdown', options: ShareOptions): Promise<void> {
  return withService(id, async (_, service, origin) => {
    const [{ prepareShare }, { shareFormat }] = await Promise.all([
      import('../sessions/share/share'),
      import('../page/share/formats'),
    ]);
    const { at, out, force = false, branch, mask = true } = options;
    const { ending, holdsTree, render } = shareFormat(name, import.meta.dirname);
    const session = await service.inspect(origin, async (scope) =>
      learnFiles(scope, await scope.here.stored()),
    );
    const extent = { at: entryAt(session, at), isWholeTree: holdsTree && !branch && at === undefined };
    const prepared = await prepareShare(store.home, homedir(), session, extent, render);

    const { findings } = prepared;
    if (findings.length > 0) {
      const things = count(findings.length, 'thing that looks', 'things that look');
      say(mask ? `Masking ${things} private (--no-mask keeps all):` : `Not masking ${things} private:`);
      say(...findings.map(({ kind, hint }) => `  ${kind}: ${hint}`));
    }
    const { text, notes } = mask ? prepared.masked : await prepared.unmasked();
    say(...notes);
    if (out === '-') return printFile([text]);
    const path = await save(store.home, out ?? `${session.id}.${ending}`, [text], force);
    const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
    print(options, { path, notes: orNone(notes), masked: orNone(mask ? findings : []) }, () => path);
  });
}

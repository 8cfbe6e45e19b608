// `export` to a format that is for people to read.
import { homedir } from 'node:os';
import { save } from '../engine/export/save';
import { catchUpFiles } from '../engine/files/catch-up';
import { ownFolder } from '../engine/host';
import type { Finding } from '../features/share/mask';
import type { Masked, Prepared } from '../features/share/share';
import { ifAny } from '../tree/collections';
import { CoppiceError } from '../tree/errors';
import { count } from '../tree/text';
import { entryAt, type Options, store } from './command';
import { inSession } from './engine';
import { print, printFile, say } from './output';

export interface ShareOptions extends Options {
  out?: string;
  force?: boolean;
  branch?: boolean;
  mask?: boolean;
  unmask?: string[];
  dryRun?: boolean;
}

export function share(id: string, name: 'html' | 'markdown', options: ShareOptions): Promise<void> {
  return inSession(id, 'reads', async ({ engine, session }) => {
    const [{ prepareShare }, { shareFormat }] = await Promise.all([
      import('../features/share/share'),
      import('../api/page/share/formats'),
    ]);
    const { at, out, force = false, branch, mask = true } = options;
    const { ending, holdsTree, render } = shareFormat(name, __dirname);
    await session.save();
    await catchUpFiles(engine, session);
    const extent = {
      at: entryAt(session, at),
      isWholeTree: holdsTree && !branch && at === undefined,
      folder: ownFolder(engine.host, session),
    };
    const prepared = await prepareShare(store.home, homedir(), session, extent, render);

    const { text, notes, findings } = await chosen(prepared, options);
    const listed = mask ? findings : prepared.findings;
    if (listed.length > 0) {
      const things = count(listed.length, 'thing that looks', 'things that look');
      say(
        mask
          ? `Masking ${things} private (--unmask ID keeps one, --no-mask all):`
          : `Not masking ${things} private:`,
      );
      say(...listed.map(asLine));
    }
    say(...notes);
    const report = { notes: ifAny(notes), masked: ifAny(findings) };
    if (options.dryRun) return print(options, report, () => '');
    if (out === '-') return printFile([text]);
    const path = await save(store.home, out ?? `${session.id}.${ending}`, [text], force);
    print(options, { path, ...report }, () => path);
  });
}

async function chosen(prepared: Prepared, { mask = true, unmask = [] }: ShareOptions): Promise<Masked> {
  if (!mask) return { ...(await prepared.unmasked()), findings: [] };
  // One at a time, since what a kept file brings to light can be kept in turn.
  let masked = prepared.masked;
  const known = new Set<string>();
  for (const [index, id] of unmask.entries()) {
    for (const finding of masked.findings) known.add(finding.id);
    if (!known.has(id)) throw new CoppiceError(`Nothing is masked as “${id}”. --dry-run lists the ids.`);
    masked = await prepared.keeping(new Set(unmask.slice(0, index + 1)));
  }
  return masked;
}

function asLine({ id, kind, hint, place }: Finding): string {
  return `  [${id}] ${kind}${hint === id ? '' : `: ${hint}`}${place ? `, ${place}` : ''}`;
}

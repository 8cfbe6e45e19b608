// Lists all that sharing would mask in folders of sessions: npm run measure:masking -- DIR…
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { importFile } from '../../src/ingest/import/import';
import { SessionStore } from '../../src/sessions/session-store';
import type { Session } from '../../src/sessions/session';
import { entriesToShare, textsIn } from '../../src/features/share/shared-tree';
import { Mask } from '../../src/features/share/mask';
import { findSecrets } from '../../src/features/share/secrets';
import { Home } from '../../src/store/home';
import { count, grouped, previewOf } from '../../src/tree/text';
import { readExpected } from './expected';

/** Commits and other hashes, UUIDs, and the ids that providers give to calls and messages. */
const HASH_OR_ID = /\b(?:(?=\d*[a-f])[\da-f]{7,}(?:-[\da-f]{4,12}){0,4}|(?:toolu|call|msg|req)_\w{12,})\b/g;

const totals = { sessions: 0, characters: 0, findings: 0, ids: 0, idsMasked: 0 };

async function measure(file: string, session: Session): Promise<void> {
  const entries = await entriesToShare(session, { at: session.tree.leafId, isWholeTree: true });
  const texts: string[] = [];
  for await (const text of textsIn(entries, session.blobs)) texts.push(text);
  const secrets = await findSecrets(texts);
  const whole = texts.join('\n');
  const masked = texts.map(new Mask(secrets, []).apply).join('\n');
  const ids = new Set(whole.match(HASH_OR_ID));
  const readable = new Set(masked.match(HASH_OR_ID));
  totals.sessions++;
  totals.characters += whole.length;
  totals.findings += secrets.length;
  totals.ids += ids.size;
  totals.idsMasked += [...ids].filter((id) => !readable.has(id)).length;
  for (const { kind, value, lead = '' } of secrets) {
    const at = whole.indexOf(lead + value) + lead.length;
    console.log(
      `${file}: ${kind}: ${previewOf(whole.slice(Math.max(0, at - 50), at))} ⟦${previewOf(value)}⟧`,
    );
  }
}

const scratch = await mkdtemp(join(tmpdir(), 'coppice-masking-'));
try {
  const store = new SessionStore(new Home(scratch), 'the measure of masking');
  for (const folder of process.argv.slice(2).map((it) => resolve(process.env.INIT_CWD ?? '.', it)))
    for (const { file } of await readExpected(folder))
      await importFile(store, join(folder, file), { whileOpen: (session) => measure(file, session) });
} finally {
  await rm(scratch, { recursive: true, force: true });
}
const { sessions, characters, findings, ids, idsMasked } = totals;
console.log(
  `${count(findings, 'finding')} in ${count(sessions, 'session')} of ${count(characters, 'character')}.`,
);
console.log(`${grouped(idsMasked)} of ${grouped(ids)} hashes and ids masked.`);

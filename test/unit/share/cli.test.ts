import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { storedSession } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { PASSWORD, TOKEN } from './story';

test('findings are listed without writing, and kept one by one', async () => {
  const { store, folder, run, json } = await openShell();
  const id = await storedSession(store, [`Use ${TOKEN} and DB_PASS=${PASSWORD}`], folder);
  const share = ['export', id, '--to', 'markdown'];
  const { masked } = await json(...share, '--dry-run');
  const password = masked.find(({ place }) => place === 'DB_PASS');

  const { stdout } = await run(...share, '--unmask', password.id, '--out', '-');
  expect([stdout.includes(PASSWORD), stdout.includes(TOKEN)]).toEqual([true, false]);
  expect(await run(...share, '--unmask', '99')).toMatchObject({ status: 1 });
  expect(await run('export', id, '--to', 'coppice', '--dry-run')).toMatchObject({ status: 2 });
  expect(readdirSync(folder)).toEqual([]);
});

// What the real agents send to their model after a turn was dropped and a branch merged.
import { afterEach, beforeEach, expect, test } from 'vitest';
import { repository, snapshot } from '../unit/files/project';
import { dialogueOf } from './dialogue';
import { startMachine, writeFiles } from './machine';
import { SIGNATURE } from './model';

let machine;
beforeEach(async () => {
  machine = await startMachine();
  repository(machine.workspace, { beds: 'one\ntwo\nthree\n' });
  writeFiles(machine.home, {
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default' } }),
  });
});
afterEach(() => machine.stop());

test.each(['claude-code', 'codex', 'pi'])(
  '%s loses a dropped turn, and learns of a merged one',
  async (agent) => {
    const { coppice, requests, workspace } = machine;
    const ask = (id, prompt, ...more) => coppice('ask', id, prompt, '--with', agent, '--yes', ...more);
    const { id } = await ask('new', 'Say oak');
    const other = await ask(id, 'Run sed -i s/three/hazel/ beds');
    await coppice('branch', id, '1');
    await coppice('restore', id);
    await ask(id, 'Run sed -i s/one/bramble/ beds');
    await ask(id, 'Say elm');
    await coppice('revert', id, '2', '--drop');
    await coppice('merge', id, other.turnId);
    expect(snapshot(workspace).beds).toBe('one\ntwo\nhazel\n');

    await ask(id, 'Say ash');
    const seen = dialogueOf(requests.at(-1)).join('\n');
    expect(seen).toMatch(/Said oak.*Said elm.*Reverted turn 2.*Merged 1 turn.*\+hazel.*Say ash/s);
    expect(seen).not.toContain('bramble');
    expect(seen.slice(seen.indexOf('Say elm'))).not.toContain(SIGNATURE);
    await coppice('sync');
    expect((await coppice('list')).map(({ turns }) => turns)).toEqual([5]);
  },
  300_000,
);

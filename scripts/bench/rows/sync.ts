import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { type Lab, sizeOf } from '../lab';
import { amount, atMost, mb, ms, type Section, staysResponsive, type Target, times } from '../report';
import { alternate } from '../statistics';
import { AGENT_FILES, type AgentName } from '../transcript-files';
import { HISTORY, writeTranscripts } from '../transcripts';

export function sync(lab: Lab): Promise<Section> {
  return lab.inEmptyFolder(async (user) => {
    const home = join(user, '.coppice');
    const { bytes } = await writeTranscripts(user, HISTORY);
    const firstList = await lab.keeping.list(home, user);
    const first = await lab.keeping.sync(home, user);
    const [stored, parse, brotli] = [
      await sizeOf(home),
      await lab.keeping.parse(user),
      await lab.keeping.brotliBytes(user),
    ];
    await lab.keeping.list(home, user);
    const { again, fresh, floor, list } = await alternate(lab.rounds, {
      again: () => lab.keeping.syncAgain(home, user),
      fresh: () => lab.keeping.sync(home, user),
      floor: () => lab.keeping.stat(user),
      list: () => lab.keeping.list(home, user),
    });
    for (const { count } of [firstList, first, fresh, list])
      equal(count, HISTORY.sessions, 'Sessions were lost.');
    return {
      title: `Keep ${amount(HISTORY.sessions)} sessions of ${mb(bytes)}`,
      rows: [
        ['Work', 'Coppice', 'For comparison'],
        ['First list', ms(firstList.ms), `later ones ${ms(list.ms)}`],
        ['First sync', ms(first.ms), `parsing every line ${ms(parse.ms)}`],
        ['The store then takes', mb(stored), `Brotli at quality 3 ${mb(brotli)}`],
        ['Sync with nothing new, in a window', ms(again.ms), `a stat of each file ${ms(floor.ms)}`],
        ['The same in a new process', ms(fresh.ms), ''],
      ],
      targets: [
        atMost('Keeping: size over Brotli', stored / brotli, 1.5, times),
        atMost('Keeping: time over parsing', first.ms / parse.ms, 3, times),
        atMost('Sync with nothing new: over a stat of each file', again.ms / floor.ms, 3, times),
        atMost('First sync: memory of the process', first.peakBytes, 300e6, mb),
        staysResponsive(
          'List and sync',
          Math.max(firstList.blockMs, first.blockMs, fresh.blockMs, list.blockMs),
        ),
      ],
    };
  });
}

export async function follow(lab: Lab): Promise<Section> {
  const rows = [['Agent', 'In 1 MB', 'In 100 MB']];
  const targets: Target[] = [];
  for (const agent of Object.keys(AGENT_FILES) as AgentName[]) {
    const inFile = (bytes: number) => () =>
      lab.inEmptyFolder((home) => lab.keeping.follow(home, agent, bytes));
    const { small, large } = await alternate(1, { small: inFile(1e6), large: inFile(1e8) });
    equal(small.missing + large.missing, 0, `Following ${agent} lost turns.`);
    equal(small.inexact + large.inexact, 0, `Following ${agent} lost edits.`);
    rows.push([agent, ms(small.ms), ms(large.ms)]);
    targets.push(
      atMost(`Follow ${agent}: a turn in 100 MB over one in 1 MB`, large.ms / small.ms, 1.5, times),
    );
  }
  return { title: 'Take in an appended turn', rows, targets };
}

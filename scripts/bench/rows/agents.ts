// What Coppice adds around another agent. The agent is the tests' fake, so that all the time is Coppice's.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ProgramDirectory } from '../../../src/agents/acp/directory';
import { SessionStore } from '../../../src/sessions/session-store';
import { engineFor, Window } from '../../../src/editor/window/window';
import { WindowState } from '../../../src/editor/window/window-state';
import { Home } from '../../../src/store/home';
import { encode } from '../../../src/store/line-codec';
import { Feed } from '../../../src/api/page/feed';
import { type LiveReply, withPieces } from '../../../webview/core/live';
import { ROOT } from '../../editor/programs';
import type { Lab } from '../lab';
import { amount, atMost, ms, type Section, staysResponsive, times } from '../report';
import { alternate } from '../statistics';
import { equal } from 'node:assert/strict';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { prompt } from '../../../src/engine/commands/prompts';

const ENTRIES = [100, 10_000] as const;
const CHUNKS = [5000, 50_000] as const;

interface Asker {
  ask(text: string): Promise<void>;
  /** When the agent got its last prompt, by the clock of `now`. */
  promptTime(): Promise<number>;
  /** Has so many other sessions stream at once. Resolves with the characters of text that the page was sent. */
  floodOthers(sessions: number): Promise<number>;
}

const now = (): number => performance.timeOrigin + performance.now();

export async function agents(lab: Lab): Promise<Section> {
  const waits: number[] = [];
  for (const entries of ENTRIES) {
    const measured = await inWindow(lab, entries, (window) =>
      alternate(3 * lab.rounds, { tip: () => waitAtTip(window) }),
    );
    waits.push(measured.tip.ms);
  }
  const { short, long } = await inWindow(lab, 0, (window) =>
    alternate(lab.rounds, { short: () => stream(window, CHUNKS[0]), long: () => stream(window, CHUNKS[1]) }),
  );
  const delays = monitorEventLoopDelay({ resolution: 2 });
  const sent = await inWindow(lab, 0, (asker) => {
    delays.enable();
    return asker.floodOthers(8).finally(() => delays.disable());
  });
  return {
    title: 'Around another agent',
    rows: [
      ['Work', 'Size', 'Time'],
      ...ENTRIES.map((entries, index) => [
        'Until the agent has the prompt, at a tip',
        `${amount(entries)} entries`,
        ms(waits[index] ?? NaN),
      ]),
      ...[short, long].map(({ chunks, cpu }) => [
        'Processor time for 1,000 chunks',
        `${amount(chunks)} in the reply`,
        ms(cpu),
      ]),
      ['Longest block of the host', '8 sessions streaming', ms(delays.max / 1e6)],
    ],
    targets: [
      staysResponsive('Eight sessions streaming', delays.max / 1e6),
      atMost('Characters sent to the page of sessions out of sight', sent, 0, amount),
      atMost('Until the agent has the prompt, at a tip', Math.max(...waits), 100, ms),
      atMost('A chunk: in a reply ten times as long', long.cpu / short.cpu, 1.25, times),
    ],
  };
}

async function waitAtTip(asker: Asker): Promise<{ ms: number }> {
  const start = now();
  await asker.ask('Go on');
  return { ms: (await asker.promptTime()) - start };
}

async function stream(asker: Asker, chunks: number): Promise<{ chunks: number; cpu: number }> {
  const start = process.cpuUsage();
  await asker.ask(`flood ${chunks}`);
  const { user, system } = process.cpuUsage(start);
  return { chunks, cpu: (user + system) / chunks };
}

/** In an empty folder, with a navigator's feed listening, and the agent at the tip of a chain. */
function inWindow<T>(lab: Lab, entries: number, work: (asker: Asker) => Promise<T>): Promise<T> {
  return lab.inEmptyFolder(async (home) => {
    const [workspace, log] = [join(home, 'project'), join(home, 'log')];
    await mkdir(workspace);
    const args = [join(ROOT, 'test/support/fake-agent.mjs')];
    const programs = new ProgramDirectory({
      machine: () => ({ adapters: home, home, env: { FAKE_LOG: log } }),
      added: () => [{ id: 'fake', name: 'Fake', command: process.execPath, args }],
    });
    const store = new SessionStore(new Home(join(home, 'store')), 'the benchmark');
    const host = {
      workspace,
      isTrusted: () => true,
      surroundings: () => ({ workspace, home, env: {} }),
      agents: programs,
    };
    const state = new WindowState();
    const window = new Window(engineFor(store, host, state), state);
    let shown: LiveReply[] = [];
    let sent = 0;
    const feed = new Feed(window, {
      isVisible: () => true,
      post(message) {
        const told = structuredClone(message);
        if (told.type !== 'live') return;
        shown = withPieces(shown, told.replyId, told.pieces);
        for (const { text } of told.pieces) sent += text.length;
      },
    });
    const asker: Asker = {
      async ask(text) {
        const outcome = await window.run({ type: 'prompt', text, agent: 'fake' });
        const { type, message } = outcome.type === 'started' ? await outcome.finished : outcome;
        if (type === 'failed') throw new Error(message);
      },
      async floodOthers(sessions) {
        feed.flush();
        const [before, input] = [sent, { text: `flood ${CHUNKS[0]}`, agent: 'fake' }];
        const flood = async (): Promise<void> => {
          const { ending } = await window.engine.run(prompt, input, { sessionId: null });
          equal((await ending).status, 'done');
        };
        await Promise.all(Array.from({ length: sessions }, flood));
        return sent - before;
      },
      promptTime: async () => Number(/"time":([\d.]+)\}\n$/.exec(await readFile(log, 'utf8'))?.[1]),
    };
    try {
      await window.run({ type: 'resume', target: await storeChain(store, workspace, entries) });
      await asker.ask('Begin');
      return await work(asker);
    } finally {
      feed.dispose();
      await window.close();
    }
  });
}

async function storeChain(store: SessionStore, workspace: string, entries: number): Promise<string> {
  const session = await store.create(store.newHeader({ workspace }));
  const text = 'some words '.repeat(40);
  const lines = Array.from({ length: Math.max(2, entries) }, (_, index) => {
    const head = {
      id: `e${index}`,
      parentId: index > 0 ? `e${index - 1}` : null,
      time: 1,
      preview: 'some words',
    };
    return encode({ type: index % 2 === 0 ? 'prompt' : 'reply', ...head, body: { text } });
  });
  await session.appendLines(Buffer.concat(lines));
  await store.close(session);
  return session.id;
}

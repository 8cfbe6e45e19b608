// A window without the editor, whose agents are real processes of the fake.
import { optionsOf } from '../../../src/editor/window/agent-choice';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ProgramDirectory } from '../../../src/agents/acp/directory';
import { readPrograms } from '../../../src/agents/acp/programs';
import { engineFor, Window } from '../../../src/editor/window/window';
import { WindowState } from '../../../src/editor/window/window-state';
import { pathTo } from '../../../src/tree/turns';
import { fakeAgent, FakeLog } from '../../support/fake-agents';
import { scratchFolder, scratchStore } from '../../support/sessions';

export function openWindow({ flags = [], timeouts = {}, isTrusted = true, env = {}, ...given } = {}) {
  const { store = scratchStore(), home = scratchFolder(), workspace = realpathSync(scratchFolder()) } = given;
  const { piFolder = scratchFolder(), storage = new Map() } = given;
  const log = new FakeLog(join(home, 'log'));
  const pi = { id: 'pi', name: 'pi', env: { FAKE_LOG: log.path, PI_CODING_AGENT_SESSION_DIR: piFolder } };
  const { added = [fakeAgent(log.path, flags), fakeAgent(log.path, flags, pi)] } = given;
  const machine = { adapters: join(home, 'adapters'), home, env: { FAKE_LOG: log.path, ...env } };
  const programs = new ProgramDirectory({
    machine: () => machine,
    added: () => readPrograms(added, 'the list'),
    timeouts,
  });
  const agents = {
    find: (id = 'fake') => programs.find(id),
    idOf: async ({ id, program }) => id ?? (programs.isReady(program) ? program : undefined),
    release: (folder) => programs.release(folder),
  };
  const surroundings = { workspace, home, env: pi.env };
  const host = { workspace, isTrusted: () => isTrusted, surroundings: () => surroundings, agents };
  const state = new WindowState({
    get: (key) => storage.get(key),
    update: (key, it) => storage.set(key, it),
  });
  const window = new Window(engineFor(store, host, state), state);
  onTestFinished(() => window.close());

  /** `until` resolves with the first update of a type. */
  async function start(command, decision?) {
    const updates = [];
    const waiting = [];
    const onUpdate = (update) => {
      updates.push(update);
      for (const look of waiting) look();
      if (update.approval && decision)
        void window.run({
          type: 'approve',
          id: update.approval.id,
          ...(decision.decision ? decision : { decision }),
        });
    };
    const until = (type) =>
      new Promise((resolve) => {
        const look = () =>
          updates.some((it) => it.type === type) && resolve(updates.find((it) => it.type === type));
        waiting.push(look);
        look();
      });
    const outcome = await window.run(command, { onUpdate });
    return { ...outcome, updates, until, finished: outcome.finished ?? Promise.resolve(outcome) };
  }

  async function finish(command, decision?) {
    const { finished, updates } = await start(command, decision);
    return { ...(await finished), updates };
  }

  const entries = () => window.current.session.read(pathTo(window.current.session.tree.leaf));
  return {
    ...{
      engine: window.engine,
      current: window.current,
      run: (...args) => window.run(...args),
      close: () => window.close(),
      restore: () => window.reopen(),
      store,
      programs,
      machine,
      log,
      workspace,
      piFolder,
      start,
      finish,
      entries,
    },
    get session() {
      return window.current.session;
    },
    ask: (text, { decision = undefined, ...more } = {}) =>
      finish({ type: 'prompt', text, ...more }, decision),
    texts: async () => (await entries()).map(({ body }) => body.text),
    state: (id = 'fake') =>
      programs.stateOf(
        id,
        { root: workspace, standing: isTrusted ? 'own' : 'untrusted' },
        optionsOf(state, window.current.session?.id, id),
      ),
    choose: (kind, value, agent = 'fake') => window.run({ type: 'setAgentOption', agent, kind, value }),
    async reload() {
      await window.close();
      const next = openWindow({ flags, timeouts, store, home, workspace, piFolder, storage });
      await next.restore();
      return next;
    },
  };
}

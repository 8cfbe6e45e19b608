// A project in which each model follows a script of its own, so that attempts can run at once.
import { existsSync, readdirSync } from 'node:fs';
import { BuiltinAgent } from '../../../src/agents/builtin/agent';
import { EndpointModel } from '../../../src/agents/builtin/endpoint/model';
import { checkOf, verdictOf } from '../../../src/tree/attempts';
import { project } from '../files/project';
import { startModel } from '../window/window';

export const copiesOf = ({ home }) => (existsSync(home.copies) ? readdirSync(home.copies) : []);

export async function raceProject(files = {}, options = {}) {
  const it = await project(files, { isRepository: true, ...options });
  const models = { a: await startModel(), b: await startModel(), c: await startModel() };
  const { agents } = it.window.engine.host;
  const usual = agents.find;
  agents.find = async (id) =>
    models[id]
      ? new BuiltinAgent(
          new EndpointModel(
            { name: id, baseUrl: models[id].baseUrl },
            { id, contextWindow: 128_000, tools: true },
          ),
        )
      : usual(id);

  const { window } = it;
  const allow = ({ approval }) =>
    approval && void window.run({ type: 'approve', id: approval.id, decision: 'once' });
  const begin = async (command, onUpdate = allow) => {
    const outcome = await window.run(command, { onUpdate });
    if (!outcome.background) throw new Error(outcome.message);
    return outcome;
  };
  const finish = async (command) => {
    const { background, answer, message: said } = await begin(command);
    const result = await background.finished;
    const turns = background.runs.map(({ at }) => window.session.tree.turn(at));
    return {
      ...(await answer.finished?.catch(() => undefined)),
      ...result,
      said,
      turns,
      ids: turns.map((turn) => turn?.id),
    };
  };
  return {
    ...it,
    models,
    begin,
    finish,
    /** `scripts` has, by model, the calls that it makes. */
    race(scripts, recipe = {}, more = {}) {
      for (const [id, calls] of Object.entries(scripts)) models[id].queue(...calls, `${id} is done.`);
      return finish({ type: 'try', text: 'improve it', agents: Object.keys(scripts), recipe, ...more });
    },
    verdict(turn) {
      const check = checkOf(window.session.tree, turn);
      return check && verdictOf(check);
    },
    output: async (turn) => String(await window.session.blob(checkOf(window.session.tree, turn).output)),
  };
}

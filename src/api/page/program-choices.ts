// The programs as pickers show them, with whether the user has each.
import type { ProgramDirectory } from '../../agents/acp/directory';
import { type Machine, ownAgent } from '../../agents/acp/launch';
import { inProse } from '../../tree/text';
import type { Choice } from './views';

export function programChoices(programs: ProgramDirectory, machine: Machine): Choice[] {
  return programs.offered.map(({ id, name, adapter, env }) => {
    const choice = { id, name, group: 'Agents' };
    if (programs.isReady(id)) return { ...choice, presence: 'ready' };
    const hasAgent = adapter && ownAgent(adapter, { ...machine, env: { ...machine.env, ...env } });
    return { ...choice, presence: hasAgent ? 'needs an adapter' : 'not installed' };
  });
}

/** What to say to a prompt that has nobody to answer it. */
export function noModelAdvice(choices: Choice[], problems: string[]): string {
  const names = choices.flatMap(({ name, presence }) =>
    presence && presence !== 'not installed' ? name : [],
  );
  const endpoint =
    '“Coppice: Add Model Endpoint” to use Ollama, LM Studio, llama.cpp, OpenRouter or another OpenAI-compatible server, or sign in to Copilot.';
  const agent = 'run “Coppice: Choose Agent or Model”.';
  const own = inProse(names, 'or');
  const sentences = own
    ? [`No agent is chosen yet. To use ${own}, ${agent}`, ...problems, `Or run ${endpoint}`]
    : [
        'No model is available yet.',
        ...problems,
        `Run ${endpoint}`,
        `For Claude Code, Codex or pi, ${agent}`,
      ];
  return sentences.join(' ');
}

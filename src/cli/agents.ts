import { InvalidArgumentError } from 'commander';
import { ProgramDirectory } from '../agents/acp/directory';
import { thisMachine } from '../agents/acp/launch';
import { readPrograms } from '../agents/acp/programs';
import type { Agent, AgentDirectory } from '../agents/agent';
import { baseUrlSchema } from '../agents/builtin/endpoint/server';
import { isUsageLimit, NoAgentError, NotSetUpError, SignInError } from '../agents/errors';
import { type Recall, RECALL_SCOPES, recallFrom } from '../agents/recall';
import type { AgentOptions } from '../agents/shown';
import { Home } from '../store/home';
import { causeOf, CoppiceError } from '../tree/errors';
import { parseJson } from '../tree/json';
import { inProse, previewOf } from '../tree/text';

export interface AgentFlags extends AgentOptions {
  endpoint?: string;
  contextWindow?: string;
  maxSteps?: string;
}

export function endpointAddress(value: string): string {
  const { data, error } = baseUrlSchema.safeParse(value);
  if (error) throw new InvalidArgumentError(error.issues[0]?.message ?? '');
  return data;
}

function recall(): Recall {
  const scope = RECALL_SCOPES.find((it) => it === (process.env.COPPICE_RECALL || 'project'));
  if (!scope) throw new CoppiceError(`COPPICE_RECALL must be ${inProse([...RECALL_SCOPES], 'or')}.`);
  return recallFrom(__dirname, new Home(), () => scope);
}

export function programsFor(): ProgramDirectory {
  const listed = parseJson(process.env.COPPICE_AGENTS || '[]');
  const added =
    listed === undefined
      ? [new CoppiceError('COPPICE_AGENTS is not JSON.')]
      : readPrograms(listed, 'COPPICE_AGENTS');
  return new ProgramDirectory({
    machine: () => thisMachine(new Home()),
    added: () => added,
    recall: recall(),
  });
}

/** The agents that `--with` can name. */
export function agentsFor(options: AgentFlags): AgentDirectory {
  const programs = programsFor();
  const { mode, collaboration, model, effort } = options;
  return {
    idOf: ({ id, program }) => Promise.resolve(programs.get(id ?? program)?.id),
    release: (folder) => programs.release(folder),
    async find(id) {
      if (id === undefined) throw new NoAgentError('Name an agent or a model with --with.');
      if (programs.named(id)) {
        return programs.find(id, { mode, collaboration, model, effort }).catch((error: unknown) => {
          throw error instanceof NotSetUpError
            ? new CoppiceError(`${error.message} ${commandFor(error)}`)
            : error;
        });
      }
      if (options.endpoint) return endpointAgent(id, options.endpoint, options);
      const names = programs.all.map((program) => program.id).join(', ');
      const advice = `To answer with the model “${previewOf(id)}”, give its server with --endpoint URL. The agents are: ${names}.`;
      throw new NoAgentError([advice, ...programs.problems].join(' '));
    },
  };
}

/** What to type where the editor would show a button. */
export function commandFor(error: unknown): string {
  if (error instanceof NotSetUpError) return `Run \`coppice setup ${error.program.id}\`.`;
  if (isUsageLimit(causeOf(error))) return 'To go on with another agent, ask again with --with.';
  return error instanceof SignInError ? `Run \`coppice sign-in ${error.program.id}\`.` : '';
}

async function endpointAgent(
  id: string,
  baseUrl: string,
  { contextWindow, maxSteps }: AgentFlags,
): Promise<Agent> {
  const [{ BuiltinAgent }, { EndpointModel }, { listModels }] = await Promise.all([
    import('../agents/builtin/agent'),
    import('../agents/builtin/endpoint/model'),
    import('../agents/builtin/endpoint/list-models'),
  ]);
  const server = { name: new URL(baseUrl).host, baseUrl, key: process.env.COPPICE_API_KEY };
  // A server may answer for a model that it does not list, and its refusal says more than a guess could.
  const listed = (await listModels(server).catch(() => [])).find((model) => model.id === id);
  const given = contextWindow && { contextWindow: Number(contextWindow), isWindowAssumed: false };
  const model = { id, contextWindow: undefined, images: true, tools: true, ...listed, ...given };
  return new BuiltinAgent(new EndpointModel(server, model), {
    maxSteps: maxSteps ? Number(maxSteps) : undefined,
    recall: recall(),
  });
}

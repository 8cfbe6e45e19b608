// Where a program is: on the PATH, or in Coppice's home.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Surroundings } from '../../formats/reader';
import { expandTilde, type Home } from '../../store/home';
import { CoppiceError } from '../../tree/errors';
import { plainEnvironment } from '../../workspace/environment';
import { NotSetUpError } from '../errors';
import type { Adapter, Program } from './programs';

export interface Machine extends Pick<Surroundings, 'home' | 'env'> {
  /** The folder that adapters are installed in. */
  adapters: string;
}

export const thisMachine = ({ root }: Home): Machine => ({
  adapters: join(root, 'adapters'),
  home: homedir(),
  env: plainEnvironment(),
});

export interface Launch {
  command: string;
  args: string[];
  env: Machine['env'];
}

/** Throws what to do when the program is not there. */
export function launchOf(program: Program, machine: Machine): Launch {
  const { name, adapter, args = [] } = program;
  const env = { ...machine.env, ...program.env };
  const command = findProgram(program.command, { ...machine, env });
  if (command) return { command, args, env };
  if (!adapter) {
    const advice = program.package
      ? `Install it with \`npm install -g ${program.package}\`.`
      : 'Install it, or give its whole path as the "command".';
    throw new CoppiceError(`${name} cannot start, as there is no program \`${program.command}\`. ${advice}`);
  }

  const own = ownAgent(adapter, { ...machine, env });
  const folder = [...(own ? [true] : []), false]
    .map((isAlone) => adapterFolder(program, machine, isAlone))
    .find((candidate) => existsSync(candidate));
  if (!folder) throw new NotSetUpError(program, `about ${adapter.megabytes[own ? 'alone' : 'whole']} MB`);
  const modules = join(folder, 'node_modules');
  const agent = own ?? findProgram(join(modules, '.bin', adapter.agent.command), machine);
  return {
    command: requireProgram('node', program, { ...machine, env }),
    args: [join(modules, program.package ?? '', 'dist', 'index.js'), ...args],
    env: { ...env, [adapter.agent.variable]: agent },
  };
}

export const ownAgent = ({ agent }: Adapter, machine: Machine): string | undefined =>
  findProgram(machine.env[agent.variable] || agent.command, machine);

export const adapterFolder = ({ id, adapter }: Program, { adapters }: Machine, isAlone: boolean): string =>
  join(adapters, `${id}-${adapter?.version}${isAlone ? '-alone' : ''}`);

export function requireProgram(command: 'node' | 'npm', program: Program, machine: Machine): string {
  const found = findProgram(command, machine);
  if (found) return found;
  throw new CoppiceError(
    `${program.name} needs Node ${program.adapter?.leastNode} or later, and there is no \`${command}\` on the PATH. Install Node, then start Coppice anew.`,
  );
}

/** Nothing is looked for relative to the working folder, or a workspace could supply the program. */
export function findProgram(command: string, { home, env }: Machine): string | undefined {
  const path = expandTilde(command, home);
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);
  const candidates = /[\\/]/.test(path) ? [path].filter(isAbsolute) : folders.map((it) => join(it, path));
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];
  return candidates.flatMap((file) => endings.map((ending) => file + ending)).find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

// Turns and hand edits in a real repository, told through the command line alone.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { startModel } from '../window/window';
import { git, repository, shell, snapshot } from './project';

export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');

/** `folder` is where Coppice runs, if that is not the repository's root. */
export async function story(files = {}, { root = scratchFolder(), folder = '.', env = {} } = {}) {
  repository(root, files);
  git(root, 'config', 'user.name', 'Test');
  git(root, 'config', 'user.email', 'test@example.com');
  git(root, 'branch', '-M', 'main');
  const [cli, model] = [await openShell(env, join(root, folder)), await startModel()];
  const agent = ['--with', 'scripted', '--endpoint', model.baseUrl, '--yes'];
  const script = (calls) => (model.steps = calls.map((it) => (typeof it === 'string' ? shell(it) : it)));
  const it = {
    cli,
    model,
    root,
    id: 'new',
    you: (command: string, cwd = root) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' }),
    disk: () => snapshot(root),
    /** Runs a command of Coppice's on the session. */
    run: (name: string, ...args: string[]) => cli.run(name, it.id, ...args),
    json: (name: string, ...args: string[]) => cli.json(name, it.id, ...args),
    /** Strings are shell commands. */
    async turn(...calls) {
      script(calls);
      const answer = await it.json('ask', 'go', ...agent);
      it.id = answer.id;
      return answer;
    },
    otherSession(...calls) {
      script(calls);
      return cli.json('ask', 'new', 'go', ...agent);
    },
    startTurn(...calls) {
      script(calls);
      return cli.start(['ask', it.id, 'go', ...agent, '--json']);
    },
    /** A race of two, who do the same. */
    async attempt(calls, ...options: string[]) {
      script([calls].flat());
      const [answer] = await it.json('try', 'go', ...agent, '--with', 'scripted,scripted', ...options);
      it.id = answer.id;
      return answer;
    },
    /** A clone whose work `git pull` brings. */
    colleague(command: string) {
      const clone = scratchFolder();
      git(clone, 'clone', '-q', root, '.');
      it.you(command, clone);
      git(clone, 'add', '-A');
      git(clone, 'commit', '-qm', 'theirs');
      return `git pull -q --no-rebase --no-edit ${clone} main`;
    },
    /** Whether a text is anywhere in the store. */
    isStored: (text: string) =>
      readdirSync(cli.env.COPPICE_HOME, { recursive: true, withFileTypes: true }).some(
        (entry) =>
          entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'latin1').includes(text),
      ),
    /** A command that signals when it is reached, and waits there until it is let go. */
    gate() {
      const [reached, open] = ['reached', 'open'].map((name) => join(scratchFolder(), name));
      return {
        command: `touch ${reached}; until test -e ${open}; do sleep 0.05; done`,
        isReached: () => existsSync(reached),
        open: () => it.you(`touch ${open}`),
      };
    },
  };
  return it;
}

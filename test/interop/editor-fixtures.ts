import { test as base } from '../support/fixtures';
import { environment, settings, writeFiles } from './machine';
import { startModel } from './model';

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from its first parameter.
  async scripted({}, use) {
    const model = await startModel();
    await use(model);
    model.stop();
  },
  async env({ scripted }, use) {
    // As on the command line, the agents inherit nothing. The editor gives them a scratch home.
    const cleared = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
    const all = Object.entries({ ...cleared, ...environment('', scripted.url) });
    await use(Object.fromEntries(all.filter(([name]) => name !== 'HOME' && name !== 'COPPICE_HOME')));
  },
});

export function setUpAgents(editor, scripted) {
  // The editor takes its PATH from a login shell.
  const profile = `export PATH='${editor.env.PATH}'\n`;
  writeFiles(editor.home, { ...settings(scripted.url), '.profile': profile, '.zprofile': profile });
}

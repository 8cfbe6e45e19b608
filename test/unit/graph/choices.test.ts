import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ProgramDirectory } from '../../../src/agents/acp/directory';
import { noModelAdvice, programChoices } from '../../../src/api/page/program-choices';
import { detailOf, installed } from '../../../webview/core/choices';
import { scratchFolder } from '../../support/sessions';

function choicesWith(...commands: string[]) {
  const home = scratchFolder();
  for (const command of commands) writeFileSync(join(home, command), '', { mode: 0o755 });
  const machine = { home, adapters: join(home, 'adapters'), env: { PATH: home } };
  return programChoices(new ProgramDirectory({ machine: () => machine, added: () => [] }), machine);
}

test('the agents that the user has come first, with or without their adapter', () => {
  const choices = choicesWith('claude', 'codex-acp');
  expect(installed(choices).map(({ name }) => name)).toEqual(['Claude Code', 'Codex']);
  expect([...choices, { group: 'Ollama' }].map(detailOf)).toEqual([
    'needs an adapter',
    '',
    'not installed',
    'Ollama',
  ]);
  expect(noModelAdvice(choices, [])).toMatch(/^No agent is chosen yet. To use Claude Code or Codex, run/);
  expect(noModelAdvice(choicesWith(), [])).toMatch(/^No model is available yet. Run “Coppice: Add Model/);
});

// A scratch home and workspace in which the three agents talk to the scripted model.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { findSessions } from '../support/found';
import { FILES, startModel } from './model';

/** From the command that Coppice gives for resuming, to one that sends a prompt and exits. */
const HEADLESS = {
  claude: (args) => ['-p', ...args],
  codex: (args) => ['exec', '--skip-git-repo-check', ...args],
  pi: (args) => ['--model', 'mock/mock-1', '-p', ...args],
};

export const settings = (url) => ({
  '.pi/agent/models.json': JSON.stringify({
    providers: {
      mock: {
        baseUrl: url,
        api: 'anthropic-messages',
        apiKey: 'dummy',
        models: [{ id: 'mock-1', reasoning: true, input: ['text', 'image'] }],
      },
    },
  }),
  '.pi/agent/settings.json': JSON.stringify({ defaultProvider: 'mock', defaultModel: 'mock-1' }),
  '.config/opencode/opencode.json': JSON.stringify({
    model: 'mock/mock-1',
    autoupdate: false,
    enabled_providers: ['mock'],
    provider: {
      mock: {
        npm: '@ai-sdk/anthropic',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
        models: { 'mock-1': {} },
      },
    },
  }),
  '.codex/config.toml': `
    model = "mock-1"
    model_provider = "mock"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_API_KEY", wire_api = "responses" }
  `,
});

export const environment = (home, url) => ({
  HOME: home,
  PATH: `${process.env.INTEROP_PATH}:/usr/bin:/bin`,
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: 'dummy',
  MOCK_API_KEY: 'dummy',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_TELEMETRY: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  npm_config_offline: 'true',
  PI_OFFLINE: '1',
  PI_SKIP_VERSION_CHECK: '1',
  PI_TELEMETRY: '0',
});

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

export async function startMachine() {
  const model = await startModel();
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-interop-')));
  const [home, workspace] = [join(root, 'home'), join(root, 'my project.v2')];
  writeFiles(home, settings(model.url));
  writeFiles(workspace, FILES);
  const env = environment(home, model.url);

  async function run(program, args) {
    const running = promisify(execFile)(program, args, { cwd: workspace, env, timeout: 120_000 });
    running.child.stdin.end();
    return (await running).stdout;
  }

  return {
    home,
    workspace,
    env,
    requests: model.requests,
    sessions: () => findSessions({ workspace, home, env }),
    coppice: async (...args) =>
      JSON.parse(await run(process.execPath, [resolve('dist/cli.js'), ...args, '--json'])),
    /** For a command that is to be interrupted, or that may fail. */
    start(...args) {
      const child = spawn(process.execPath, [resolve('dist/cli.js'), ...args], { cwd: workspace, env });
      child.stdin.end();
      const output = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
      return {
        child,
        ended: output.then(([stdout, stderr]) => ({ status: child.exitCode, stdout, stderr })),
      };
    },
    /** A command line as a shell splits it. */
    wordsOf: async (command) => (await run('sh', ['-c', `printf '%s\\n' ${command}`])).trimEnd().split('\n'),
    /** Gives the last request that the model received for the prompt. */
    async ask([program, ...args], prompt) {
      const before = model.requests.length;
      await run(program, [...HEADLESS[program](args), prompt]);
      if (model.requests.length === before) throw new Error(`${program} sent the model nothing.`);
      return model.requests.at(-1);
    },
    stop() {
      model.stop();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Browser, BrowserContext, BrowserContextOptions } from '@playwright/test';
import { type CodeServer, installExtension, startCodeServer } from '../../../scripts/editor/code-server';
import { ensureCodeServer } from '../../../scripts/editor/install-code-server';
import { ROOT } from '../../../scripts/editor/programs';
import { chosenVersion } from '../../../scripts/editor/versions';
import type { ModelServer } from '../model-server';
import { scratchEnvironment } from '../scratch-home';
import { Workbench } from './workbench';

export interface EditorOptions {
  /** Listed in `coppice.endpoints`. */
  model?: ModelServer;
  /** User settings, over those below. The theme is `workbench.colorTheme`. */
  settings?: Record<string, unknown>;
  /** The workspace's files, by relative path. */
  files?: Record<string, string>;
  /** Turns workspace trust on, so that the folder opens in Restricted Mode. */
  restricted?: boolean;
  /** A window is then ready without waiting for the chat. */
  lacksChat?: boolean;
  /** Of the editor's own extensions, only these are loaded. */
  builtIn?: string[];
  env?: NodeJS.ProcessEnv;
  page?: BrowserContextOptions;
}

export const VIEWPORT = { width: 1440, height: 900 };

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'security.workspace.trust.startupPrompt': 'never',
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'terminal.integrated.enablePersistentSessions': false,
  'telemetry.telemetryLevel': 'off',
};

/** Without this, newer editors ignore an address that names an extension to develop or test. */
export const LOADS_FROM_ADDRESS = { VSCODE_OPTIONS: 'enable-smoke-test-driver' };

export async function scratchFolder(): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), 'coppice-')));
}

/** Installs the .vsix as a user would. Any number of editors can share the folder that this returns. */
export async function installVsix(vsix: string, folder: string): Promise<string> {
  const extensions = join(folder, 'extensions');
  await installExtension(vsix, {
    userData: join(folder, 'data'),
    extensions,
    env: scratchEnvironment(folder),
  });
  return extensions;
}

/** A real VS Code, served by code-server, for a new user with a home folder and a workspace. */
export class Editor {
  readonly home: string;
  readonly coppiceHome: string;
  readonly workspace: string;
  readonly userData: string;
  readonly env: NodeJS.ProcessEnv;
  server!: CodeServer;
  context!: BrowserContext;
  /** A window that is open already, which `openWindow` hands out first. */
  spare: Workbench | undefined;

  private constructor(
    private readonly folder: string,
    env?: NodeJS.ProcessEnv,
    private readonly lacksChat = chosenVersion().lacksChat,
  ) {
    this.home = join(folder, 'home');
    this.coppiceHome = join(this.home, '.coppice');
    this.workspace = join(folder, 'workspace');
    this.userData = join(folder, 'data');
    // Newer editors bundle Copilot, which would call out.
    this.env = {
      ...scratchEnvironment(this.home),
      VSCODE_SKIP_BUILTIN_EXTENSIONS: 'GitHub.copilot-chat',
      ...env,
    };
  }

  static async start(browser: Browser, extensions: string, options: EditorOptions = {}): Promise<Editor> {
    const editor = new Editor(await scratchFolder(), options.env, options.lacksChat);
    const { home, workspace, userData, env } = editor;
    await Promise.all([mkdir(home), mkdir(workspace)]);
    await editor.writeFiles(options.files ?? {});
    const endpoints = options.model ? [{ name: 'Local', baseUrl: options.model.baseUrl }] : [];
    await put(
      editor.settingsFile,
      JSON.stringify({ ...QUIET_SETTINGS, 'coppice.endpoints': endpoints, ...options.settings }),
    );

    const args = ['--auth', 'none', ...(options.restricted ? [] : ['--disable-workspace-trust'])];
    if (options.builtIn) args.push('--builtin-extensions-dir', await editor.link(options.builtIn));
    editor.server = await startCodeServer({ userData, extensions, env }, args);
    editor.context = await browser.newContext({
      viewport: VIEWPORT,
      // Else the server compresses the workbench for each window.
      extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options.page,
    });
    return editor;
  }

  get settingsFile(): string {
    return join(this.userData, 'User', 'settings.json');
  }

  /** Each window has an extension host of its own. */
  async openWindow(folder = this.workspace): Promise<Workbench> {
    const { spare } = this;
    this.spare = undefined;
    if (spare) return spare;
    const workbench = new Workbench(await this.context.newPage(), this.lacksChat);
    await workbench.page.goto(`${this.server.url}?folder=${encodeURIComponent(folder)}`);
    await workbench.ready();
    return workbench;
  }

  /** Writes a file of the workspace. */
  async writeFile(path: string, content: string): Promise<void> {
    await put(join(this.workspace, path), content);
  }

  async writeFiles(files: Record<string, string>): Promise<void> {
    for (const [path, content] of Object.entries(files)) await this.writeFile(path, content);
  }

  /** Reload a window that is already open: it may not notice the file change. */
  async updateSettings(settings: Record<string, unknown>): Promise<void> {
    const current = JSON.parse(await readFile(this.settingsFile, 'utf8')) as object;
    // Over a remote connection, as here, the editor takes a setting of machine scope only from the second.
    for (const file of [this.settingsFile, join(this.userData, 'Machine', 'settings.json')])
      await put(file, JSON.stringify({ ...current, ...settings }));
  }

  /** Runs the built command line as the same user. */
  async cli(...args: string[]): Promise<{ code: number | null; stdout: string; stderr: string }> {
    const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], {
      cwd: this.workspace,
      env: this.env,
    });
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { code: child.exitCode, stdout, stderr };
  }

  /** Runs it with `--json`, and fails if it does. */
  async cliJson<Result>(...args: string[]): Promise<Result> {
    const { code, stdout, stderr } = await this.cli(...args, '--json');
    if (code !== 0) throw new Error(`coppice ${args.join(' ')} exited ${code}: ${stderr}`);
    return JSON.parse(stdout) as Result;
  }

  /** A picture of each window, and the editor's logs: the extension host's are in logs/…/exthost1. */
  async saveEvidence(folder: string): Promise<void> {
    await put(join(folder, 'code-server.log'), this.server.output());
    await Promise.allSettled([
      cp(join(this.userData, 'logs'), join(folder, 'logs'), { recursive: true }),
      ...this.context
        .pages()
        .map((page, index) => page.screenshot({ path: join(folder, `window-${index + 1}.png`) })),
    ]);
  }

  async stop(): Promise<void> {
    await this.server.stop();
    await this.context.close();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Makes a folder that has just these of the editor's own extensions. */
  private async link(names: string[]): Promise<string> {
    const folder = join(this.folder, 'built-in');
    const all = join((await ensureCodeServer()).entry, '../../../lib/vscode/extensions');
    await mkdir(folder);
    for (const name of names) await symlink(join(all, name), join(folder, name));
    return folder;
  }
}

async function put(file: string, content: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content);
}

import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import manifest from '../../package.json';
import { causeOf } from '../../src/tree/errors';
import { CACHE, findOnPath } from './programs';
import { chosenVersion } from './versions';

const MAC_COMMAND = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

const minorOf = (version: string): number => Number(/1\.(\d+)\./.exec(version)?.[1]);

/** The `code` command of the user's own VS Code, if it is new enough. */
export function findOwnEditor(): string | undefined {
  const command =
    findOnPath('code', 'code-insiders', 'codium') ?? (existsSync(MAC_COMMAND) ? MAC_COMMAND : undefined);
  // In a remote window's terminal, `code` only forwards files to that window.
  if (!command || !hasDisplay() || process.env.VSCODE_IPC_HOOK_CLI) return undefined;
  try {
    const version = execSync(`"${command}" --version`, { encoding: 'utf8' });
    if (minorOf(version) >= minorOf(manifest.engines.vscode)) return command;
    console.log(`Your VS Code is older than Coppice needs (${manifest.engines.vscode}), so another is used.`);
  } catch (error) {
    console.log(`Your VS Code did not run (${causeOf(error)}), so another is used.`);
  }
  return undefined;
}

/** The executable of a desktop VS Code in the cache, where there is a display and it can be downloaded. */
export async function downloadEditor(): Promise<string | undefined> {
  if (!hasDisplay()) return undefined;
  try {
    const executable = await downloadAndUnzipVSCode({
      version: chosenVersion().desktop,
      cachePath: join(CACHE, 'desktop'),
    });
    // Newer builds for macOS have another name than the one that this release of the library knows.
    return existsSync(executable) ? executable : executable.replace(/Electron$/, 'Code');
  } catch (error) {
    console.log(`Desktop VS Code could not be downloaded (${causeOf(error)}), so code-server is used.`);
    return undefined;
  }
}

import { existsSync } from 'node:fs';
import { type Browser, chromium } from '@playwright/test';
import { findOnPath, ROOT, run, tryApt } from './programs';

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

function findBrowser(): string | undefined {
  return (
    process.env.COPPICE_BROWSER ??
    // It starts a window with a second less work than the whole browser does.
    (process.env.HEADED ? undefined : findOnPath('chromium-headless-shell')) ??
    findOnPath('chromium', 'chromium-browser', 'google-chrome') ??
    ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome', chromium.executablePath()].find((file) =>
      existsSync(file),
    )
  );
}

export async function ensureBrowser(): Promise<string> {
  if (!findBrowser())
    await tryApt(process.env.HEADED ? 'chromium' : 'chromium-headless-shell').catch(() => false);
  if (!findBrowser())
    await run('npx', ['playwright', 'install', '--no-shell', 'chromium'], { cwd: ROOT }).catch(() => false);
  const browser = findBrowser();
  if (!browser)
    throw new Error('Chromium could not be installed. Install it, or set COPPICE_BROWSER to its path.');
  return browser;
}

/** A Chromium that can reach only this machine. Set HEADED=1 to watch it. */
export async function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: await ensureBrowser(),
    args: OFFLINE,
    headless: !process.env.HEADED,
  });
}

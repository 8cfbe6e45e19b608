import { statSync } from 'node:fs';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import yauzl from 'yauzl';
import manifest from '../../package.json';
import { packageExtension, VSIX } from '../../scripts/editor/package';

// That it installs in a clean profile and works is what every test in test/e2e shows.
const files: string[] = [];

beforeAll(async () => {
  const zip = await promisify<string, yauzl.ZipFile>(yauzl.open)(await packageExtension());
  zip.on(
    'entry',
    ({ fileName }) => fileName.startsWith('extension/') && files.push(fileName.slice('extension/'.length)),
  );
  await new Promise((resolve, reject) => zip.on('end', resolve).on('error', reject));
});

test('is under 4 MB', () => {
  expect(statSync(VSIX).size).toBeLessThan(4_000_000);
});

test("has the lock's native builds for Linux, macOS and Windows", () => {
  expect(files.filter((file) => file.endsWith('.node')).sort()).toEqual(
    ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-arm64', 'win32-x64'].map(
      (target) => `dist/native/${target}.node`,
    ),
  );
});

test('has every file that the manifest names, the graph and the licences', () => {
  const named = JSON.stringify(manifest).match(/(?<="(\.\/)?)(dist|media)\/[^"]+/g) ?? [];
  expect(named).toContain('dist/extension.cjs');
  const wanted = [
    ...named,
    'dist/webview/main.js',
    'dist/webview/main.css',
    'dist/share/page.js',
    'dist/share/page.css',
    'dist/search-worker.cjs',
    'dist/index-helper.cjs',
    'LICENSE.txt',
    'dist/THIRD-PARTY-NOTICES.txt',
  ];
  expect(wanted.filter((file) => !files.includes(file))).toEqual([]);
});

test('has no sources, tests or dependencies', () => {
  expect(
    files.filter((file) => /\.(tsx?|map)$|^(src|webview|test|scripts|node_modules)\//.test(file)),
  ).toEqual([]);
});

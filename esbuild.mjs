// Builds dist/: the extension, the command line and the graph's page. `--watch` keeps it fresh.
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import * as esbuild from 'esbuild';
import { asCommonJs } from './scripts/build/common-js.mjs';
import { copyNativeLock, nativeLock } from './scripts/build/native-lock.mjs';
import { FOR_NODE } from './scripts/build/node-bundle.mjs';
import { writeNotices } from './scripts/build/notices.mjs';

const watch = process.argv.includes('--watch');

const shared = {
  bundle: true,
  minifySyntax: !watch,
  minifyWhitespace: !watch,
  sourcemap: watch && 'inline',
  metafile: true,
  logLevel: watch ? 'info' : 'warning',
};

const node = { ...shared, ...FOR_NODE };

const inChunks = {
  ...node,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  format: 'esm',
  splitting: true,
  write: false,
};

const extension = {
  ...inChunks,
  entryPoints: ['src/extension.ts', { in: 'src/features/search/worker.ts', out: 'search-worker' }],
  chunkNames: 'extension-[hash]',
  plugins: [nativeLock, asCommonJs({ loadsInSteps: true })],
  external: ['vscode'],
  // Libraries probe for it, and the editor logs an error when they do.
  define: { navigator: 'undefined' },
};

const cli = {
  ...inChunks,
  entryPoints: { 'cli-main': 'src/cli/main.ts', 'index-helper': 'src/features/search/index-helper.ts' },
  chunkNames: 'cli-[hash]',
  plugins: [nativeLock, asCommonJs({ loadsInSteps: false })],
};

const bin = {
  ...node,
  entryPoints: ['src/cli/bin.ts'],
  outfile: 'dist/cli.js',
  format: 'cjs',
  banner: { js: '#!/usr/bin/env node' },
};

// One file, as it is copied to Coppice's home, and a small one, as it starts around every command of an agent.
const hook = {
  ...node,
  entryPoints: ['src/workspace/hook/main.ts'],
  outfile: 'dist/coppice-hook.cjs',
  format: 'cjs',
};

const webview = {
  ...shared,
  entryPoints: ['webview/main.tsx'],
  outdir: 'dist/webview',
  format: 'esm',
  splitting: true,
  target: 'es2023',
  minifyIdentifiers: !watch,
  loader: { '.ttf': 'file', '.woff2': 'file', '.svg': 'file' },
  define: { 'process.env.NODE_ENV': JSON.stringify(watch ? 'development' : 'production') },
};

// One script and one style sheet, which an export puts inside its one file.
const share = {
  ...webview,
  entryPoints: [{ in: 'webview/share/main.tsx', out: 'page' }],
  outdir: 'dist/share',
  format: 'iife',
  splitting: false,
  loader: { '.ttf': 'dataurl', '.woff2': 'dataurl', '.svg': 'dataurl' },
};

const builds = [extension, cli, bin, hook, webview, share];

// Windows lets nobody delete or overwrite a native module that an open editor has loaded.
await mkdir('dist', { recursive: true });
for (const name of await readdir('dist'))
  if (name !== 'native') await rm(`dist/${name}`, { recursive: true });
await copyNativeLock('dist');
// So that `cli.js` is CommonJS too, and Node does not start its loader of ES modules.
await writeFile('dist/package.json', '{ "type": "commonjs" }\n');
if (watch) {
  for (const options of builds) await (await esbuild.context(options)).watch();
} else {
  const results = await Promise.all(builds.map((options) => esbuild.build(options)));
  await writeNotices(
    'dist/THIRD-PARTY-NOTICES.txt',
    results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  );
}

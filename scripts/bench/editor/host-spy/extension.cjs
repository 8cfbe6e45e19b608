// An extension that watches the host it shares with Coppice. Each command writes its answer to SPY_FILE.
/* eslint-disable @typescript-eslint/no-require-imports -- The editor loads this file as it is. */
const { renameSync, writeFileSync } = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const vscode = require('vscode');

function answer(value) {
  writeFileSync(`${process.env.SPY_FILE}.tmp`, JSON.stringify(value));
  renameSync(`${process.env.SPY_FILE}.tmp`, process.env.SPY_FILE);
}

exports.activate = () => {
  const delays = monitorEventLoopDelay({ resolution: 2 });
  delays.enable();
  vscode.commands.registerCommand('spy.block', () => {
    answer(delays.max / 1e6);
    delays.reset();
  });
  vscode.commands.registerCommand('spy.loaded', () => {
    const { extensionPath } = vscode.extensions.getExtension('coppice.coppice');
    answer(Object.keys(require.cache).filter((file) => file.startsWith(extensionPath)));
  });
};

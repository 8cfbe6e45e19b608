// An extension that watches the host it shares with Coppice. Each command writes its answer to SPY_FILE.
/* eslint-disable @typescript-eslint/no-require-imports -- The editor loads this file as it is. */
const { renameSync, writeFileSync } = require('node:fs');
const { Session } = require('node:inspector/promises');
const { join } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const vscode = require('vscode');

function answer(value) {
  writeFileSync(`${process.env.SPY_FILE}.tmp`, JSON.stringify(value));
  renameSync(`${process.env.SPY_FILE}.tmp`, process.env.SPY_FILE);
}

/** The top-level variables of Coppice's bundle that have no value yet, since their module has not run. */
async function unsetVariables() {
  const { extensionPath, packageJSON } = vscode.extensions.getExtension('coppice.coppice');
  globalThis.spiedOn = require(join(extensionPath, packageJSON.main)).activate;
  const inspector = new Session();
  inspector.connect();
  const inside = ({ objectId }) => inspector.post('Runtime.getProperties', { objectId, ownProperties: true });
  const { result: activate } = await inspector.post('Runtime.evaluate', { expression: 'spiedOn' });
  const scopes = (await inside(activate)).internalProperties.find(({ name }) => name === '[[Scopes]]');
  const [bundle] = (await inside(scopes.value)).result;
  const { result: variables } = await inside(bundle.value);
  inspector.disconnect();
  return variables.filter(({ value }) => value?.type === 'undefined').map(({ name }) => name);
}

exports.activate = () => {
  const delays = monitorEventLoopDelay({ resolution: 2 });
  delays.enable();
  vscode.commands.registerCommand('spy.block', () => {
    answer(delays.max / 1e6);
    delays.reset();
  });
  vscode.commands.registerCommand('spy.unset', () => unsetVariables().then(answer));
};

import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { Tests } from './suite';

function coppice() {
  const extension = vscode.extensions.getExtension('coppice.coppice');
  assert.ok(extension, 'The editor has not loaded Coppice.');
  return extension;
}

export const activationTests: Tests = {
  async 'activates, with no proposed API'() {
    await coppice().activate();
    assert.equal(coppice().isActive, true);
    assert.equal(coppice().packageJSON.enabledApiProposals, undefined);
  },

  async 'has keys that nothing else uses'() {
    const defaults = await vscode.workspace.openTextDocument(
      vscode.Uri.parse('vscode://defaultsettings/keybindings.json'),
    );
    const bindings = [...defaults.getText().matchAll(/"key": "(.+?)",\s+"command": "(.+?)"/g)];
    const keys = bindings.filter(([, , command]) => command.startsWith('coppice.')).map(([, key]) => key);
    assert.equal(keys.length, coppice().packageJSON.contributes.keybindings.length);
    assert.equal(bindings.filter(([, key]) => keys.includes(key)).length, keys.length);
  },

  async 'registers every command that it contributes'() {
    const contributed: { command: string }[] = coppice().packageJSON.contributes.commands;
    const registered = new Set(await vscode.commands.getCommands());
    assert.ok(contributed.length > 0);
    assert.deepEqual(
      contributed.filter(({ command }) => !registered.has(command)),
      [],
    );
  },
};

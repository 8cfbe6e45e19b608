import { readFile, writeFile } from 'node:fs/promises';
import { expect, isNewestEditor, test } from '../support/fixtures';
import { ModelServer } from '../support/model-server';

test.describe('with no endpoint', () => {
  test.use({ settings: { 'coppice.endpoints': [] }, modelOptions: { key: 'sk-right' } });

  test('Add Model Endpoint checks the key, keeps it secret, and binds it to the address', async ({
    editor,
    workbench,
    chat,
    model,
  }) => {
    const add = async (key: string) => {
      await workbench.runCommand('Coppice: Add Model Endpoint');
      await workbench.quickInput.choose('Another server');
      await workbench.quickInput.answer(`${model.baseUrl}/`, 'address of the server');
      await workbench.quickInput.answer(key, 'API key');
    };
    const reloadWith = async (name: string) => {
      await workbench.reload();
      // It brings a chat back with the model last used there, even one that has gone.
      if (isNewestEditor) await chat.pickModel(name);
      await expect(chat.modelPicker).toContainText(name);
    };
    await expect(chat.modelPicker).toContainText('Set up a model');
    expect(await chat.send('hello')).toMatch(/endpoint/i);

    await add('sk-wrong');
    await expect(workbench.notification('refused the API key')).toContainText('Nothing was saved');
    await add('sk-right');
    await expect(workbench.notification('with 1 model')).toBeVisible();
    await expect(chat.modelPicker).toContainText('scripted');
    await reloadWith('scripted');
    expect(await chat.send('alpha')).toContain('Reply to alpha');
    const settings = await readFile(editor.settingsFile, 'utf8');
    expect(settings).toContain(`"${model.baseUrl}"`);
    expect(settings).not.toContain('sk-');

    const other = await new ModelServer({ models: [{ id: 'other' }] }).start();
    await writeFile(editor.settingsFile, settings.replace(model.baseUrl, other.baseUrl));
    await reloadWith('other');
    await chat.send('beta');
    expect(other.lastRequest.headers.authorization).toBeUndefined();
    await other.stop();
  });
});

test("a workspace's settings cannot choose the server", async ({ editor, model }) => {
  const other = await new ModelServer().start();
  await editor.writeFile(
    '.vscode/settings.json',
    JSON.stringify({ 'coppice.endpoints': [{ name: 'Local', baseUrl: other.baseUrl }] }),
  );
  const { chat } = await editor.openWindow();
  await chat.send('alpha');
  expect(model.lastRequest.prompts).toEqual(['alpha']);
  expect(other.requests).toEqual([]);
  await other.stop();
});

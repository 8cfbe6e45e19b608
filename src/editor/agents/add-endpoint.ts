import * as vscode from 'vscode';
import { baseUrlSchema } from '../../agents/builtin/endpoint/server';
import { causeOf } from '../../tree/errors';
import { count } from '../../tree/text';
import { forMessage } from '../inert';
import { type Endpoint, readEndpoints, saveEndpoint, withKey } from './endpoints';

const title = 'Add Model Endpoint';

const WELL_KNOWN: Endpoint[] = [
  { name: 'Ollama', baseUrl: 'http://localhost:11434/v1' },
  { name: 'LM Studio', baseUrl: 'http://localhost:1234/v1' },
  { name: 'llama.cpp', baseUrl: 'http://localhost:8080/v1' },
  { name: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1' },
];

/** Asks for a server and its key, and saves them once the server has listed its models. */
export async function addEndpoint(secrets: vscode.SecretStorage): Promise<void> {
  const endpoint = await chooseEndpoint();
  if (!endpoint) return;
  const stored = (await withKey(endpoint, secrets)).key;
  const entered = await vscode.window.showInputBox({
    title,
    prompt: `API key for ${endpoint.baseUrl}, kept in the editor's secret storage.`,
    placeHolder: stored ? 'Leave empty to keep the stored key' : 'Leave empty if the server needs none',
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^[!-~]*$/.test(text.trim()) ? undefined : 'A key has no spaces or accented letters.',
  });
  if (entered === undefined) return;

  const server = { ...endpoint, key: entered.trim() || stored };
  try {
    const { listModels } = await import('../../agents/builtin/endpoint/list-models');
    const { length } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: `Asking ${server.name} for its models…` },
      () => listModels(server),
    );
    await saveEndpoint(server, secrets);
    void vscode.window.showInformationMessage(
      length === 0
        ? `Added ${server.name}. It has no chat model yet: install one there.`
        : `Added ${server.name}, with ${count(length, 'model')}. Choose in the model picker.`,
    );
  } catch (error) {
    void vscode.window.showErrorMessage(`${forMessage(causeOf(error))} Nothing was saved.`);
  }
}

async function chooseEndpoint(): Promise<Endpoint | undefined> {
  const own = readEndpoints().filter((endpoint) => 'baseUrl' in endpoint);
  const fresh = WELL_KNOWN.filter(
    (known) => !own.some(({ name, baseUrl }) => name === known.name || baseUrl === known.baseUrl),
  );
  const choice = await vscode.window.showQuickPick(
    [
      ...fresh.map((endpoint) => ({ label: endpoint.name, description: endpoint.baseUrl, endpoint })),
      { label: 'Another server', description: 'any that is OpenAI-compatible', endpoint: undefined },
      ...own.map((endpoint) => ({
        label: endpoint.name,
        description: 'already added: change its key',
        endpoint,
      })),
    ],
    { title, placeHolder: 'Where do the models run?' },
  );
  if (!choice || choice.endpoint) return choice?.endpoint;

  const address = await vscode.window.showInputBox({
    title,
    prompt: 'The address of the server. Most end in /v1.',
    placeHolder: 'http://localhost:8000/v1',
    ignoreFocusOut: true,
    validateInput: (text) => baseUrlSchema.safeParse(text).error?.issues[0]?.message,
  });
  if (address === undefined) return undefined;
  const baseUrl = baseUrlSchema.parse(address);
  // A model's id starts with its endpoint's name, so two endpoints need two names.
  const { host } = new URL(baseUrl);
  const name = own.some((endpoint) => endpoint.name === host) ? baseUrl : host;
  return own.find((endpoint) => endpoint.baseUrl === baseUrl) ?? { name, baseUrl };
}

import * as vscode from 'vscode';
import * as z from 'zod';
import { baseUrlSchema, type Server } from '../../agents/builtin/endpoint/server';
import { CoppiceError } from '../../tree/errors';

export const ENDPOINTS_SETTING = 'coppice.endpoints';

const endpointSchema = z.object({
  name: z.string({ error: 'It needs a "name".' }).min(1, 'It needs a "name".'),
  baseUrl: baseUrlSchema,
  contextWindow: z.int({ error: '"contextWindow" is a number of tokens.' }).positive().optional(),
});

export type Endpoint = z.infer<typeof endpointSchema>;

/** The user's own setting alone: a workspace must not choose where prompts and keys go. */
function userSetting(): unknown[] {
  return [vscode.workspace.getConfiguration().inspect(ENDPOINTS_SETTING)?.globalValue ?? []].flat();
}

/** Each item of the setting, or what is wrong with it. */
export function readEndpoints(): (Endpoint | CoppiceError)[] {
  return userSetting().map((item, index) => {
    const { data, error } = endpointSchema.safeParse(item);
    return (
      data ??
      new CoppiceError(
        `Item ${index + 1} of the setting ${ENDPOINTS_SETTING} is not valid. ${error.issues[0]?.message}`,
      )
    );
  });
}

// A key belongs to an address, so changing an endpoint's address never sends its key there.
const secretName = (baseUrl: string): string => `endpoint-key:${baseUrl}`;

export async function withKey({ name, baseUrl }: Endpoint, secrets: vscode.SecretStorage): Promise<Server> {
  return { name, baseUrl, key: await secrets.get(secretName(baseUrl)) };
}

/** Stores the key, and adds the server to the setting unless its address is there. */
export async function saveEndpoint(
  { name, baseUrl, key }: Server,
  secrets: vscode.SecretStorage,
): Promise<void> {
  await (key ? secrets.store(secretName(baseUrl), key) : secrets.delete(secretName(baseUrl)));
  if (readEndpoints().some((endpoint) => 'baseUrl' in endpoint && endpoint.baseUrl === baseUrl)) return;
  await vscode.workspace
    .getConfiguration()
    .update(ENDPOINTS_SETTING, [...userSetting(), { name, baseUrl }], vscode.ConfigurationTarget.Global);
}

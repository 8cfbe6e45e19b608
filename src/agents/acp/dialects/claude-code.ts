// Away from a terminal, Claude Code takes every folder as trusted and every server of its `.mcp.json` as approved.
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { git } from '../../../workspace/git/run';
import { RECALL_SERVER, RECALL_TOOLS } from '../../recall';
import { type Dialect, type Site, type Status, type Terms, textIn } from './dialect';
import { foldersUp, namesOfProject, textAt } from './settings-files';

const [SHARED, LOCAL] = ['.claude/settings.json', '.claude/settings.local.json'];
/** Settings that run a command, or that can send the user's key elsewhere. */
const NEEDS_TRUST = /^(hooks|env|apiKeyHelper|otelHeadersHelper|\w+(AuthRefresh|CredentialExport))$/;
const MADE_UP_ID = /^[0-9a-f]{8}-[0-9a-f-]{27}$/;

const settings = z
  .looseObject({
    enableAllProjectMcpServers: z.boolean().catch(false),
    enabledMcpjsonServers: z.array(z.string()).catch([]),
    disabledMcpjsonServers: z.array(z.string()).catch([]),
  })
  .catch({ enableAllProjectMcpServers: false, enabledMcpjsonServers: [], disabledMcpjsonServers: [] });
const state = z.object({ projects: z.record(z.string(), settings) }).catch({ projects: {} });
const servers = z.object({ mcpServers: z.record(z.string(), z.unknown()) }).catch({ mcpServers: {} });

const message = z.object({
  message: z.object({
    subtype: z.string(),
    state: z.string().optional(),
    error: z.string().optional(),
    error_status: z.number().nullish(),
  }),
});

const read = async <T>(schema: z.ZodType<T>, ...path: string[]): Promise<T> =>
  schema.parse(parse(await textAt(join(...path))));

const metaWith = (options: object): object => ({
  claudeCode: {
    options,
    emitRawSDKMessages: ['api_retry', 'session_state_changed'].map((subtype) => ({
      type: 'system',
      subtype,
    })),
  },
});

async function termsAt({ workspace, origin, home, env }: Site): Promise<Terms> {
  const { projects } = await read(state, env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const notesOn = (folders: string[]): z.infer<typeof settings>[] =>
    Object.entries(projects).flatMap(([path, notes]) => (folders.includes(resolve(path)) ? [notes] : []));
  const names = namesOfProject(origin);
  const isTrusted = notesOn([...names, ...foldersUp(origin)]).some(
    (it) => it.hasTrustDialogAccepted === true,
  );
  // What came with the repository cannot approve itself.
  const isLocalTracked = Boolean(await git(origin, ['ls-files', '--', LOCAL]).catch(() => ''));
  const foreign = isTrusted ? [] : [SHARED, ...(isLocalTracked ? [LOCAL] : [])];

  const own = await Promise.all([
    read(settings, env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    ...[SHARED, LOCAL].filter((it) => !foreign.includes(it)).map((it) => read(settings, origin, it)),
  ]).then((files) => [...files, ...notesOn(names)]);
  const listed = await Promise.all(foldersUp(workspace).map((folder) => read(servers, folder, '.mcp.json')));
  const all = [...new Set(listed.flatMap(({ mcpServers }) => Object.keys(mcpServers)))];
  const refused = all.filter((name) => own.some((it) => it.disabledMcpjsonServers.includes(name)));
  const pendingServers = all.filter(
    (name) =>
      !refused.includes(name) &&
      !own.some((it) => it.enableAllProjectMcpServers || it.enabledMcpjsonServers.includes(name)),
  );

  const untrusted = [];
  for (const file of foreign) {
    const risky = Object.entries(await read(settings, workspace, file)).filter(([key]) =>
      NEEDS_TRUST.test(key),
    );
    if (risky.length > 0) untrusted.push(`${file}\n${JSON.stringify(Object.fromEntries(risky), null, 2)}`);
  }
  return {
    meta: metaWith({
      allowedTools: Object.keys(RECALL_TOOLS).map((tool) => `mcp__${RECALL_SERVER}__${tool}`),
      settings: { disabledMcpjsonServers: [...refused, ...pendingServers] },
    }),
    pendingServers,
    untrusted: untrusted.join('\n\n') || undefined,
  };
}

function statusOfMessage(params: unknown): Status | undefined {
  const { subtype, state, error, error_status: code } = message.safeParse(params).data?.message ?? {};
  if (subtype === 'api_retry')
    return { type: 'retrying', cause: code ? `${code} ${error?.replaceAll('_', ' ')}` : 'no connection' };
  return state === 'running' ? { type: 'working' } : state === 'idle' ? { type: 'idle' } : undefined;
}

export const CLAUDE_CODE: Dialect = {
  termsAt,
  withoutTools: () =>
    Promise.resolve({ meta: metaWith({ tools: [], strictMcpConfig: true, persistSession: false }) }),
  statusIn(update) {
    const said = textIn(update);
    return said && MADE_UP_ID.test(said.messageId ?? '') ? { type: 'remark', text: said.text } : undefined;
  },
  notification: { method: '_claude/sdkMessage', statusIn: statusOfMessage },
};

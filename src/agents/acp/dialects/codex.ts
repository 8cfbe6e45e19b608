// Codex's adapter starts in a mode of its own whatever the user's settings say, and takes every folder as trusted.
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { codexHome } from '../../../formats/codex/folders';
import { maybe, maybeText } from '../../../formats/common/schemas';
import { parseObject } from '../../../tree/json';
import { repositoryAround } from '../../../workspace/git/layout';
import { real } from '../../../workspace/paths';
import { type Dialect, type Site, type Terms, textIn } from './dialect';
import { foldersUp, namesOfProject, textAt } from './settings-files';

const TOOLS = [
  'shell_tool',
  'unified_exec',
  'multi_agent',
  'goals',
  'apps',
  'plugins',
  'view_image',
  'image_generation',
];
const SANDBOXES: Record<string, string> = {
  ':read-only': 'read-only',
  ':workspace': 'workspace-write',
  ':danger-full-access': 'danger-full-access',
};

const permissions = z.object({
  sandbox_mode: maybeText,
  default_permissions: maybeText,
  approval_policy: maybeText,
  approvals_reviewer: maybeText,
});
const config = permissions.extend({
  profile: maybeText,
  profiles: maybe(z.record(z.string(), permissions)),
  projects: maybe(z.record(z.string(), z.object({ trust_level: maybeText }))),
  mcp_servers: maybe(z.record(z.string(), z.unknown())),
});
type Config = z.infer<typeof config>;

const news = z.object({
  codex: z.object({
    threadStatus: maybe(z.object({ type: z.string() })),
    error: maybe(z.object({ message: z.string(), willRetry: z.boolean(), additionalDetails: maybeText })),
  }),
});

/** Codex itself says what is wrong with a file. Until then it counts as the strictest. */
async function configIn(folder: string): Promise<Config> {
  const text = await textAt(join(folder, 'config.toml'));
  try {
    return config.parse(parse(text, { integersAsBigInt: 'asNeeded' }));
  } catch {
    return config.parse({ sandbox_mode: 'read-only' });
  }
}

const usersConfigs = (site: Site): Promise<Config[]> =>
  Promise.all([codexHome(site), '/etc/codex'].map(configIn));
const serversIn = (configs: Config[]): string[] => configs.flatMap((it) => Object.keys(it.mcp_servers ?? {}));

/** The adapter's mode that allows no more than these settings do. The first of them outranks the others. */
function modeFor(configs: Config[], usualSandbox: string): string {
  const profile = configs.find((it) => it.profile)?.profile ?? '';
  const layers = [...configs.flatMap((it) => it.profiles?.[profile] ?? []), ...configs];
  const { sandbox_mode, default_permissions: named } =
    layers.find((it) => it.sandbox_mode ?? it.default_permissions) ?? {};
  if (named && !named.startsWith(':')) return `permission-profile:${named}`;
  const sandbox = named ? (SANDBOXES[named] ?? 'read-only') : (sandbox_mode ?? usualSandbox);
  const approval = layers.find((it) => it.approval_policy)?.approval_policy;
  const reviewer = layers.find((it) => it.approvals_reviewer)?.approvals_reviewer ?? 'user';
  if (sandbox === 'read-only' || approval === 'untrusted') return 'read-only';
  if (sandbox === 'danger-full-access' && approval === 'never') return 'agent-full-access';
  return reviewer === 'user' ? 'workspace-write' : 'agent';
}

/** Laid over the user's settings, for this process alone. */
function overriding({ env }: Site, serversOff: string[], more: object = {}): Terms['env'] {
  const given = parseObject(env.CODEX_CONFIG ?? '');
  const off = serversOff.length > 0 && {
    mcp_servers: Object.fromEntries(serversOff.map((name) => [name, { enabled: false }])),
  };
  return { CODEX_CONFIG: JSON.stringify({ ...given, ...off, ...more }) };
}

async function termsAt(site: Site): Promise<Terms> {
  const users = await usersConfigs(site);
  const workspace = real(site.workspace);
  const folders = foldersUp(workspace, repositoryAround(workspace) ?? workspace)
    .map((folder) => join(folder, '.codex'))
    .filter((folder) => folder !== real(codexHome(site)));
  const projects = await Promise.all(folders.map(configIn));
  const noted = users.flatMap((it) => Object.entries(it.projects ?? {}));
  const [trust] = namesOfProject(site.origin).flatMap(
    (name) => noted.find(([path]) => resolve(path) === name)?.[1].trust_level ?? [],
  );

  const usualSandbox = trust === 'untrusted' ? 'read-only' : 'workspace-write';
  const whenTrusted = modeFor([...projects, ...users], usualSandbox);
  // A project that is not trusted may still ask for less.
  const settled =
    trust === 'trusted' || whenTrusted === 'read-only' ? whenTrusted : modeFor(users, usualSandbox);
  const mode = site.env.INITIAL_AGENT_MODE || settled;
  if (trust === 'trusted') return { mode };

  const rules = [];
  for (const folder of folders.map((it) => join(it, 'rules')))
    for (const name of await readdir(folder).catch(() => []))
      rules.push(`.codex/rules/${name}\n${await textAt(join(folder, name))}`);
  const pendingServers = serversIn(projects);
  return {
    mode,
    env: overriding(site, pendingServers),
    pendingServers,
    untrusted: rules.join('\n\n') || undefined,
  };
}

export const CODEX: Dialect = {
  termsAt,
  /** Its tool for patches cannot be taken away, but in this mode it asks, and is refused. */
  async withoutTools(site) {
    const features = Object.fromEntries(TOOLS.map((name) => [name, false]));
    const env = overriding(site, serversIn(await usersConfigs(site)), { features, web_search: 'disabled' });
    return { mode: 'read-only', env };
  },
  statusIn(update) {
    const said = textIn(update);
    if (said) return said.messageId ? undefined : { type: 'remark', text: said.text };
    const { threadStatus, error } = news.safeParse(update._meta).data?.codex ?? {};
    if (error?.willRetry) return { type: 'retrying', cause: error.additionalDetails ?? undefined };
    return threadStatus?.type === 'systemError' ? { type: 'failed' } : undefined;
  },
};

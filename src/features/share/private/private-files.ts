// The files whose content is not shared: those that git ignores, and those that are named as secret files are.
import { isAbsolute, join, resolve } from 'node:path';
import { relativeTo } from '../../../tree/calls';
import { IgnoreRules, usualIgnoreFile } from '../../../workspace/git/ignore-rules';
import { git } from '../../../workspace/git/run';
import { pathWithin, real } from '../../../workspace/paths';
import { statOf } from '../../../workspace/small-text';

const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:[._-][^/]*|rc)?|[^/]+\.(?:env|pem|key|p12|pfx|tfvars|secrets?)|\.dev\.vars|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf)|id_(?:rsa|dsa|ecdsa|ed25519)|\.?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini|txt))?|kubeconfig|\.kube\/config|\.docker\/config\.json)$/i;
const TEMPLATE = /[._-](?:example|sample|template|dist|defaults|schema)(?:\.\w+)?$|\.[cm]?[jt]s$/i;

export const hasSecretName = (path: string): boolean =>
  SECRET_FILE.test(path.replaceAll('\\', '/')) && !TEMPLATE.test(path);

export const isDataFile = (path: string): boolean =>
  /\.(?:jsonl?|ndjson|[ct]sv|ya?ml|toml|xml|sql|txt)$/i.test(path);

export class PrivateFiles {
  private readonly names = new Map<string, string | undefined>();

  private constructor(
    /** Undefined when the session's folder is not on this machine. */
    readonly rules: IgnoreRules | undefined,
    readonly folder: string,
    /** The session's folder as the session spells it, and the copies of it that turns ran in. */
    private readonly spellings: string[],
    private readonly userHome: string,
  ) {}

  static async of(workspace: string | null, copies: string[], userHome: string): Promise<PrivateFiles> {
    const isHere = workspace !== null && isAbsolute(workspace) && statOf(workspace)?.isDirectory();
    const folder = isHere ? real(workspace) : resolve('/', workspace ?? '');
    const rules = isHere ? IgnoreRules.of(folder, await ignoreFileOf(userHome)) : undefined;
    return new PrivateFiles(rules, folder, [...copies, ...(workspace ? [workspace] : [])], userHome);
  }

  /** Where a path of the conversation lies on this machine. */
  locate(typed: string): string {
    const path = typed.replace(/^file:\/\//, '').replace(/^(?:~|\$HOME)(?=[\\/])/, () => this.userHome);
    const inside = this.spellings.map((it) => relativeTo(it, path)).find((it) => it !== path);
    return resolve(this.folder, (inside ?? path).replaceAll('\\', '/'));
  }

  /** What the user knows a private file by: its path, or that of the ignored folder that it lies in. */
  nameOf(typed: string): string | undefined {
    const path = this.locate(typed);
    if (!this.names.has(path)) this.names.set(path, this.judge(path) ?? this.judge(real(path)));
    return this.names.get(path);
  }

  /** From the session's folder, or else the user's, if it lies there. */
  shown(path: string): string {
    const inHome = pathWithin(this.userHome, path);
    return pathWithin(this.folder, path) ?? (inHome === undefined ? path : `~/${inHome}`);
  }

  private judge(path: string): string | undefined {
    const isFolder = statOf(path)?.isDirectory() ?? false;
    const ignored = this.rules?.ignoredPart(path, isFolder);
    if (ignored) return this.shown(ignored) + (ignored !== join(path) || isFolder ? '/' : '');
    return !isFolder && hasSecretName(path) ? this.shown(path) : undefined;
  }
}

async function ignoreFileOf(userHome: string): Promise<string> {
  const named = await git(userHome, ['config', '--path', 'core.excludesFile']).catch(() => '');
  return resolve(userHome, named.trim() || usualIgnoreFile(userHome));
}

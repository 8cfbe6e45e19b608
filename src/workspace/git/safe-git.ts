// The user's git, for questions that run no program of a repository's and fetch nothing. No trust is needed.
import { gitBytes, gitOutput } from './run';

/** Windows takes no more than 32,767 characters in a command. */
const PATHS_AT_ONCE = 100;

export class SafeGit {
  private constructor(
    readonly folder: string,
    private readonly options: string[],
    readonly settings: ReadonlyMap<string, string>,
  ) {}

  static async in(folder: string): Promise<SafeGit> {
    const listed = await new SafeGit(folder, [], new Map()).fields(['config', '--list', '-z']);
    const settings = new Map(
      listed.map((line): [string, string] => {
        const [key = '', value = 'true'] = line.split('\n');
        return [key, value];
      }),
    );
    // A partial clone fetches what it lacks, and a rule for one protocol outranks the one for all.
    const rules = [
      'protocol.allow',
      ...[...settings.keys()].filter((key) => /^protocol\..+\.allow$/.test(key)),
    ];
    const overrides = [...rules.map((key) => `${key}=never`), 'core.fsmonitor=', 'log.showSignature=false'];
    return new SafeGit(
      folder,
      overrides.flatMap((it) => ['-c', it]),
      settings,
    );
  }

  output(args: string[], input?: string): AsyncGenerator<Buffer> {
    return gitOutput(this.folder, [...this.options, ...args], { input });
  }

  bytes(args: string[], input?: string): Promise<Buffer> {
    return gitBytes(this.folder, [...this.options, ...args], { input });
  }

  /** Of a command that ends each with a NUL. */
  async fields(args: string[], input?: string): Promise<string[]> {
    return (await this.bytes(args, input)).toString().split('\0').slice(0, -1);
  }

  async fieldsFor(args: string[], paths: string[]): Promise<string[]> {
    const all: string[] = [];
    for (let at = 0; at < paths.length; at += PATHS_AT_ONCE)
      all.push(...(await this.fields([...args, '--', ...paths.slice(at, at + PATHS_AT_ONCE)])));
    return all;
  }
}

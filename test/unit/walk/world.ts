// A project with a colleague, and random things that anyone may do in it. Every line is written once, and its
// first letter says by whom: o was there at the start, t is a turn's, h the user's and c the colleague's.
import { execSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/sessions';
import { git, put, repository } from '../files/project';

export type Disk = Record<string, { text: string; permissions: string }>;

/** The oracle: a copy of the real folder, less what git ignores. */
export function copyOf(root: string, folder = ''): Disk {
  return Object.assign(
    {},
    ...readdirSync(join(root, folder))
      .filter((name) => name !== '.git' && !name.endsWith('.log'))
      .map((name) => {
        const path = folder ? `${folder}/${name}` : name;
        const stats = lstatSync(join(root, path));
        if (stats.isDirectory()) return copyOf(root, path);
        if (stats.isSymbolicLink())
          return { [path]: { text: readlinkSync(join(root, path)), permissions: 'link' } };
        return {
          [path]: {
            text: readFileSync(join(root, path), 'utf8'),
            permissions: (stats.mode & 0o777).toString(8),
          },
        };
      }),
  );
}

export const linesOf = (disk: Disk) =>
  new Set(Object.values(disk).flatMap(({ text }) => text.match(/\b[othc]\d+\b/g) ?? []));

/** Also one that stays in another file, as git may have brought a renamed file back. */
export function linesRemoved(before: Disk, after: Disk) {
  const count = (disk: Disk, line: string) =>
    Object.values(disk).filter(({ text }) => text.split('\n').includes(line)).length;
  return [...linesOf(before)].filter((line) => count(after, line) < count(before, line));
}

export const minus = <T>(a: Iterable<T>, b: Set<T>) => [...a].filter((it) => !b.has(it));

export function sh(cwd: string, script: string) {
  try {
    execSync(script, { cwd, stdio: 'ignore' });
  } catch {
    // Not all that is tried makes sense at that moment.
  }
}

/** `git merge --abort` fails where one side has a file and the other a folder. */
export const GIVE_UP =
  'git merge --abort || git rebase --abort || { test -e .git/MERGE_HEAD && git reset -q --hard; }';

export class World {
  readonly root = scratchFolder();
  readonly hasGit: boolean;
  private readonly colleague = scratchFolder();
  private count = 0;
  private state: number;

  constructor(seed: number, { hasGit = false } = {}) {
    this.state = Math.imul(seed, 0x9e3779b1);
    this.hasGit = this.chance(0.85) || hasGit;
    const files = Object.fromEntries(['a', 'b', 'src/c', 'src/d'].map((path) => [path, this.lines('o', 10)]));
    put(this.root, { ...files, '.gitignore': '*.log\n', 'old.log': 'ignored' });
    if (!this.hasGit) return;
    repository(this.root, {});
    git(this.root, 'branch', '-M', 'main');
    git(this.colleague, 'clone', '-q', this.root, '.');
    for (const folder of [this.root, this.colleague])
      sh(folder, 'git config user.name T; git config user.email t@example.com; git config gc.auto 0');
    sh(this.root, `git remote add origin ${this.colleague}; git branch other`);
  }

  /** Mulberry32. */
  random() {
    let t = (this.state = (this.state + 0x6d2b79f5) | 0);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  }

  chance = (odds: number) => this.random() < odds;
  pick = <T>(items: T[]) => items[Math.floor(this.random() * items.length)];
  word = (by: string) => `${by}${++this.count}`;
  lines = (by: string, length: number) => Array.from({ length }, () => `${this.word(by)}\n`).join('');

  /** A text file, and one of its lines. */
  spot(root = this.root) {
    const disk = copyOf(root);
    const path = this.pick(
      Object.keys(disk).filter((it) => it !== '.gitignore' && disk[it].permissions !== 'link'),
    );
    return { path, line: path && this.pick(disk[path].text.match(/^\w+$/gm) ?? []) };
  }

  /** A command that changes files without git. */
  edit(by: string, root = this.root): string {
    const { path, line } = this.spot(root);
    const name = `${this.pick(['', 'src/', 'lib/'])}f${++this.count}`;
    const create = `mkdir -p ${name.replace(/[^/]*$/, '.')} && printf '${this.lines(by, 4)}' > ${name}`;
    if (!line) return create;
    const edits = [
      `sed -i 's/^${line}$/${this.word(by)}/' ${path}`,
      `sed -i 's/^${line}$/&\\n${this.word(by)}/' ${path}`,
      `sed -i '/^${line}$/d' ${path}`,
      `echo ${this.word(by)} >> ${path}`,
    ];
    const others = [
      create,
      `rm ${path}`,
      `mkdir -p ${name.replace(/[^/]*$/, '.')} && mv ${path} ${name}`,
      `chmod ${this.pick(['755', '600', '644'])} ${path}`,
      `rm ${path} && mkdir ${path} && printf '${this.lines(by, 2)}' > ${path}/in`,
      `rm -r ${path.split('/')[0]} && ln -s ${this.word(by)} ${path.split('/')[0]}`,
      `echo noise >> build.log`,
    ];
    return this.pick(this.chance(0.65) ? edits : by === 'c' ? others.slice(0, 3) : others);
  }

  /** One that leaves every name a plain file. */
  lineEdit(by: string, { mayRename = true } = {}): string {
    for (;;) {
      const command = this.edit(by);
      if (/^(sed|echo [th]|mkdir)/.test(command) && (mayRename || !command.includes('mv '))) return command;
    }
  }

  /** A command of git's. One that meets a conflict is given up. */
  gitCommand(): string {
    const commit = 'git add -A && git commit -qm work';
    const kind = this.pick(['commit', 'commit', 'pull', 'pull', 'switch', 'stash', 'pop']);
    if (kind === 'commit') return commit;
    if (kind === 'switch') return `${commit}; git checkout -q ${this.pick(['main', 'other'])}`;
    if (kind === 'stash') return `git stash -q ${this.pick(['', '-u'])}`;
    if (kind === 'pop')
      return 'test -z "$(git status --porcelain)" && { git stash pop -q || { git reset -q --hard; git clean -qfd; }; }';
    sh(this.colleague, `${this.edit('c', this.colleague)}; ${commit}`);
    const how = this.pick(['--no-rebase --no-edit', '--rebase']);
    return `${this.chance(0.7) ? `${commit};` : ''} git pull -q ${how} origin main || ${GIVE_UP}`;
  }
}

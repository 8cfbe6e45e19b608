// The passages of a project's files, each file read at most once.
import { createReadStream } from 'node:fs';
import { paced } from '../../../store/pace';
import { smallText, statOf } from '../../../workspace/small-text';
import { keysIn } from './passages';
import { hasSecretName, isDataFile } from './private-files';
import type { ProjectFile } from './project-files';

/** Of the private files' text, and again of the others'. */
const MOST_MEGABYTES = 32;
const LOG = /\.log(?:\.\d+)?$/i;
const TEST_REPORT =
  /[\\/](?:coverage|htmlcov|\.nyc_output|test-(?:results|output)|(?:playwright|surefire)-reports?)[\\/]/;
const CODE = /\.(?:[cm]?[jt]sx?|map|css|py|java|rb|go|php|[ch]|[ch]pp)$/i;

export interface Source {
  path: string;
  /** When it was last written, or seen. */
  time: number;
  /** A `copy` is mostly of what programs print anyway. A `result` has a tool's own words besides the file's. */
  kind: 'file' | 'copy' | 'result';
  keys: Float64Array;
}

export class FolderTexts {
  readonly notes: string[] = [];
  private sources: Promise<Source[]> | undefined;
  private others: Promise<Source[]> | undefined;

  constructor(private readonly files: ProjectFile[]) {}

  private(): Promise<Source[]> {
    return (this.sources ??= sourcesOf(this.files.filter(isPrivate), () =>
      this.notes.push(
        `Only ${MOST_MEGABYTES} MB of the private files’ text was looked for, the smallest files first.`,
      ),
    ));
  }

  open(): Promise<Source[]> {
    return (this.others ??= sourcesOf(this.files.filter((it) => !isPrivate(it))));
  }
}

const isPrivate = ({ path, isIgnored }: ProjectFile): boolean => isIgnored || hasSecretName(path);

/** The values of a secret file are masked one by one, wherever they are. */
export const kindOf = (path: string, mayBeBuilt = false): Source['kind'] =>
  LOG.test(path) || hasSecretName(path) || (mayBeBuilt && (CODE.test(path) || TEST_REPORT.test(path)))
    ? 'copy'
    : 'file';

async function sourcesOf(files: ProjectFile[], onLimit?: () => void): Promise<Source[]> {
  const found = files.flatMap((file) => {
    const stats = statOf(file.path);
    return stats?.isFile() ? { ...file, stats, kind: kindOf(file.path, file.mayBeBuilt) } : [];
  });
  found.sort((a, b) => Number(a.kind === 'copy') - Number(b.kind === 'copy') || a.stats.size - b.stats.size);
  const sources: Source[] = [];
  let left = MOST_MEGABYTES * 2 ** 20;
  for await (const file of paced(found)) {
    const { path, stats, kind } = file;
    for await (const text of piecesOf(path)) {
      if (text.includes('\0')) break;
      if ((left -= text.length) < 0) return (onLimit?.(), sources);
      const time = stats.mtimeMs;
      sources.push({ path, kind, time, keys: keysIn(text, !isPrivate(file) || isDataFile(path)) });
      const comments = hasSecretName(path) ? text.match(/^\s*#.*/gm) : null;
      if (comments) sources.push({ path, kind: 'file', time, keys: keysIn(comments.join('\n'), false) });
    }
  }
  return sources;
}

/** Whole lines, but for one that is longer than a piece. */
async function* piecesOf(path: string): AsyncGenerator<string> {
  let rest = smallText(path);
  try {
    for await (const chunk of rest === undefined ? createReadStream(path, 'utf8') : []) {
      const text = (rest ?? '') + String(chunk);
      const end = text.lastIndexOf('\n') + 1 || text.length;
      yield text.slice(0, end);
      rest = text.slice(end);
    }
  } catch {
    // What the user may not read, their agent could not print.
  }
  if (rest) yield rest;
}

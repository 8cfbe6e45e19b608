import { readdir } from 'node:fs/promises';
import * as z from 'zod';
import { CoppiceError } from '../../../tree/errors';
import { clip } from '../../../tree/text';
import type { WorkspaceFile } from '../../../workspace/folder';
import { ownTool, type Workspace } from './tool';

const LINES_PER_READ = 1000;
const MOST_FILES_SEARCHED = 20_000;
const MOST_MATCHES = 100;

/** As the user sees it, unsaved changes included. */
async function textOf({ folder, documents }: Workspace, file: WorkspaceFile): Promise<string> {
  const unsaved = await documents.unsaved(file);
  if (unsaved) return unsaved.text;
  const bytes = await folder.read(file);
  if (!bytes) throw new CoppiceError(`${file.path} does not exist.`);
  return documents.decode(bytes, file);
}

export const readFile = ownTool(
  'read_file',
  `Read a text file, up to ${LINES_PER_READ} lines at a time.`,
  z.object({ path: z.string(), startLine: z.number().optional().describe('From 1') }),
  async ({ path, startLine = 1 }, context) => {
    const lines = (await textOf(context, await context.folder.locate(path))).split(/\r?\n/);
    const start = Math.max(0, Math.floor(startLine) - 1);
    const end = start + LINES_PER_READ;
    const more =
      end < lines.length ? `\n[The file has ${lines.length} lines. Read on from line ${end + 1}.]` : '';
    return { text: lines.slice(start, end).join('\n') + more };
  },
);

export const listFiles = ownTool(
  'list_files',
  'List a folder. Folders end in a slash.',
  z.object({ path: z.string().optional().describe('The workspace itself if left out') }),
  async ({ path = '.' }, { folder }) => {
    const entries = await readdir((await folder.locate(path)).absolute, { withFileTypes: true });
    const names = entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
    return {
      text: names
        .filter((name) => name !== '.git/')
        .sort()
        .join('\n'),
    };
  },
);

export const searchFiles = ownTool(
  'search_files',
  'Find the lines that contain a text, whatever its letter case. Ignored files are not searched.',
  z.object({ query: z.string().min(1), glob: z.string().optional().describe('Such as src/**/*.ts') }),
  async ({ query, glob }, context) => {
    const { folder, task } = context;
    const workspace = await import('../../../workspace/list-files');
    const paths = await workspace.listFiles(folder.root, glob || undefined);
    const wanted = query.toLowerCase();
    const matches: string[] = [];
    for (const path of paths.slice(0, MOST_FILES_SEARCHED)) {
      if (matches.length > MOST_MATCHES || task.signal.aborted) break;
      // Binary files are not searched, nor is what a link leads to, which may be ignored or outside.
      const file = await folder.locate(path).catch(() => undefined);
      const text = file?.path === path ? await textOf(context, file).catch(() => '') : '';
      for (const [index, line] of text.split(/\r?\n/).entries()) {
        if (line.toLowerCase().includes(wanted))
          matches.push(`${path}:${index + 1}: ${clip(line.trim(), 200)}`);
      }
    }
    const isCut = matches.length > MOST_MATCHES || paths.length > MOST_FILES_SEARCHED;
    const lines = [
      ...matches.slice(0, MOST_MATCHES),
      ...(isCut ? ['[There may be more. Narrow the search.]'] : []),
    ];
    return { text: lines.join('\n') || 'No line contains that text.' };
  },
);

import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { type Blobs, MemoryBlobs, requireBlob } from '../store/blobs';
import type { FileChange } from '../tree/entries';
import { isExact } from '../tree/file-change';
import { type Difference, partsOf } from '../tree/files';
import { EDITOR_DOCUMENTS } from './documents';

export const RECORDED_SCHEME = 'coppice-file';

/** The file on disk that a document is, or is a recorded version of. */
export function fileOf(uri: vscode.Uri): vscode.Uri | undefined {
  if (uri.scheme === 'file') return uri;
  return uri.scheme === RECORDED_SCHEME && uri.fragment ? vscode.Uri.file(uri.fragment) : undefined;
}

/** A file's name, and what it held before and after. A side that is missing did not exist. */
type Sides = [name: vscode.Uri, before: vscode.Uri | undefined, after: vscode.Uri | undefined];

/** Shows recorded file contents in the editor's diff views. */
export class Diffs implements vscode.Disposable {
  private readonly registration: vscode.Disposable;

  /** What git gave or a merge made is in no journal, so it is only held while the window lasts. */
  readonly blobs: MemoryBlobs;

  constructor(stored: Blobs) {
    const blobs = (this.blobs = new MemoryBlobs(stored));
    this.registration = vscode.workspace.registerTextDocumentContentProvider(RECORDED_SCHEME, {
      provideTextDocumentContent: async ({ query, path }) =>
        query ? EDITOR_DOCUMENTS.decode(await requireBlob(blobs, query), { path, absolute: path }) : '',
    });
  }

  /** The content comes from the hash. `root` is the folder that has the file, where that is at hand. */
  uri(path: string, hash: string | null, root?: string): vscode.Uri {
    const fragment = root === undefined ? '' : resolve(root, path);
    return vscode.Uri.from({
      scheme: RECORDED_SCHEME,
      path: `/${path.replace(/^\/+/, '')}`,
      query: hash ?? '',
      fragment,
    });
  }

  /** Returns whether there was anything to show. Of a file that is not known whole, the steps are shown. */
  async open(differences: Difference[], title: string, root?: string): Promise<boolean> {
    const changes = differences.flatMap(partsOf);
    const all = changes.flatMap((change) => this.sidesOf(change, root));
    const [only] = all;
    if (!only) return false;
    const [name, before = this.uri(name.path, null), after = this.uri(name.path, null)] = only;
    const beside = { viewColumn: vscode.ViewColumn.Beside };
    await (all.length > 1
      ? vscode.commands.executeCommand('vscode.changes', `Changes: ${title}`, all)
      : vscode.commands.executeCommand(
          'vscode.diff',
          before,
          after,
          `${name.path.slice(1)} (${title})`,
          beside,
        ));
    return true;
  }

  dispose(): void {
    this.registration.dispose();
  }

  private sidesOf(change: FileChange, root: string | undefined): Sides[] {
    const { path, from = path, before, after, patch } = change;
    const side = (name: string, hash: string | null): vscode.Uri | undefined =>
      hash ? this.uri(name, hash, root) : undefined;
    if (isExact(change)) return [[this.uri(path, after ?? before), side(from, before), side(path, after)]];
    const hunks = patch && this.uri(`${path}.diff`, patch);
    return hunks ? [[hunks, undefined, hunks]] : [];
  }
}

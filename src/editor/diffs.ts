import * as vscode from 'vscode';
import { type Blobs, MemoryBlobs, requireBlob } from '../store/blobs';
import type { FileChange } from '../tree/entries';
import { isExact } from '../tree/file-change';
import { type Difference, partsOf } from '../tree/files';
import { EDITOR_DOCUMENTS } from './documents';

const SCHEME = 'coppice-file';

/** A file's name, and what it held before and after. A side that is missing did not exist. */
type Sides = [name: vscode.Uri, before: vscode.Uri | undefined, after: vscode.Uri | undefined];

/** Shows recorded file contents in the editor's diff views. */
export class Diffs implements vscode.Disposable {
  private readonly registration: vscode.Disposable;

  /** What git gave or a merge made is in no journal, so it is only held while the window lasts. */
  readonly blobs: MemoryBlobs;

  constructor(stored: Blobs) {
    const blobs = (this.blobs = new MemoryBlobs(stored));
    this.registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: async ({ query, path }) =>
        query ? EDITOR_DOCUMENTS.decode(await requireBlob(blobs, query), { path, absolute: path }) : '',
    });
  }

  /** The path only names the tab and its language: the content comes from the hash. */
  uri(path: string, hash: string | null): vscode.Uri {
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path.replace(/^\/+/, '')}`, query: hash ?? '' });
  }

  /** Returns whether there was anything to show. Of a file that is not known whole, the steps are shown. */
  async open(differences: Difference[], title: string): Promise<boolean> {
    const changes = differences.flatMap(partsOf);
    const all = changes.flatMap((change) => this.sidesOf(change));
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

  private sidesOf(change: FileChange): Sides[] {
    const { path, from = path, before, after, patch } = change;
    const side = (name: string, hash: string | null): vscode.Uri | undefined =>
      hash ? this.uri(name, hash) : undefined;
    if (isExact(change)) return [[this.uri(path, after ?? before), side(from, before), side(path, after)]];
    const hunks = patch && this.uri(`${path}.diff`, patch);
    return hunks ? [[hunks, undefined, hunks]] : [];
  }
}

// The editor writes an extension's state only now and then, so a reload would lose what was typed last.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type * as z from 'zod';
import { hashOf } from '../store/blobs';
import { PRIVATE_FILE } from '../store/durable';
import { parseJson } from '../tree/json';

/** Something that the user has typed in this workspace and not sent, kept from one key to the next. */
export class DraftFile<Value> {
  private readonly path: string;
  private latest: Value | undefined;

  constructor(
    { globalStorageUri }: vscode.ExtensionContext,
    folder: string,
    private readonly schema: z.ZodType<Value>,
    name = '',
  ) {
    // Not in the workspace's own storage: a window that reloads gets another while the old one is still closing.
    const { workspaceFile, workspaceFolders } = vscode.workspace;
    const key = hashOf(Buffer.from(String(workspaceFile ?? workspaceFolders?.[0]?.uri) + name));
    this.path = join(globalStorageUri.fsPath, folder, `${key}.json`);
  }

  read(): Value | undefined {
    try {
      return this.latest ?? this.schema.safeParse(parseJson(readFileSync(this.path, 'utf8'))).data;
    } catch {
      return undefined;
    }
  }

  /** At once, since a window that reloads ends its host without waiting. */
  keep(value: Value): void {
    this.latest = value;
    const temporary = `${this.path}.${process.pid}`;
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(temporary, JSON.stringify(value), { mode: PRIVATE_FILE });
    renameSync(temporary, this.path);
  }

  remove(): void {
    this.latest = undefined;
    rmSync(this.path, { force: true });
  }
}

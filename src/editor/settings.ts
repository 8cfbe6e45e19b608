import { homedir } from 'node:os';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { RECALL_SCOPES, type RecallScope } from '../agents/recall';
import type { FilePolicy, Host } from '../engine/host';
import type { Surroundings } from '../formats/reader';
import { DEFAULT_MAX_SESSIONS } from '../sessions/listing';

const positive = z.int().positive();

function read<T>(name: string, schema: z.ZodType<T>, otherwise: T): T {
  return schema.safeParse(vscode.workspace.getConfiguration('coppice').get(name)).data ?? otherwise;
}

export const settings = {
  home: (): string => read('home', z.string(), ''),
  maxSessions: (): number => read('maxSessions', positive, DEFAULT_MAX_SESSIONS),
  maxSteps: (): number | undefined => read<number | undefined>('maxSteps', positive, undefined),
  bringFiles: (): FilePolicy => read('bringFiles', z.enum(['ask', 'always', 'never']), 'ask'),
  keepSessions: (): boolean => read('keepSessions', z.boolean(), false),
  recall: (): RecallScope => read('recall', z.enum(RECALL_SCOPES), 'project'),
  blameHover: (): boolean => read('blameHover', z.boolean(), false),
  findOtherAgents: (): boolean => read('findOtherAgents', z.boolean(), true),
};

/** In a workspace of several folders, sessions belong to the first. */
export function workspaceRoot(): string | null {
  const uri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return uri?.scheme === 'file' ? uri.fsPath : null;
}

export function surroundingsOf({ storageUri, globalStorageUri }: vscode.ExtensionContext): Surroundings {
  return {
    workspace: workspaceRoot() ?? homedir(),
    home: homedir(),
    env: process.env,
    editorWorkspaceStorage: storageUri && dirname(storageUri.fsPath),
    editorGlobalStorage: dirname(globalStorageUri.fsPath),
  };
}

/** Where other agents' sessions are looked for, unless the user has turned that off. */
export const agentFolders = (host: Host): Surroundings | undefined =>
  settings.findOtherAgents() ? host.surroundings() : undefined;

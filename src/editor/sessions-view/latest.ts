import * as vscode from 'vscode';
import type { KnownSession } from '../../ingest/found/every-session';
import { projectOf } from '../../ingest/found/project';
import type { Window } from '../window/window';
import { SessionDirectory } from './directory';

/** The newest session of another agent's: this project's, if it has one. */
export async function latestOfOtherAgents(window: Window): Promise<KnownSession | undefined> {
  const isInProject = await projectOf((vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath));
  const found = (await new SessionDirectory(window).sessions()).filter(({ source }) => source);
  return found.find(({ workspace }) => workspace !== null && isInProject(workspace)) ?? found[0];
}

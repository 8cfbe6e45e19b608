// The page's questions about the model and the workspace.
import * as vscode from 'vscode';
import type { Agent } from '../../agents/agent';
import { textOf } from '../../agents/builtin/messages';
import { estimateTokens } from '../../agents/builtin/tokens';
import type { RequestPreview } from '../../agents/shown';
import { requireTurn } from '../../api/page/answers';
import { excerpt } from '../../api/page/excerpt';
import type { Answers, WindowQuestion } from '../../api/page/protocol';
import type { ContextPage } from '../../api/page/views';
import { folderFor, ownFolder } from '../../engine/host';
import { contextAt } from '../../engine/model-context/path';
import { measureRequest, previewRequest, tokensOf } from '../../engine/model-context/preview';
import { agentName } from '../../formats/agents';
import { requireBlob, StoredBlobs } from '../../store/blobs';
import { CoppiceError } from '../../tree/errors';
import { WorkspaceFolder } from '../../workspace/folder';
import { repositoryAround } from '../../workspace/git/layout';
import { contentAt, droppedContent, type Selection, storeAttachment } from '../attachments';
import { usualAgentId } from '../window/agent-choice';
import type { Window } from '../window/window';

const MESSAGES_PER_PAGE = 100;
const MOST_FILES_OFFERED = 12;
const LIST_FILES_AGAIN_MS = 10_000;

export class WindowAnswers {
  private readonly blobs: StoredBlobs;
  private files: { at: number; paths: Promise<string[]> } | undefined;

  constructor(
    private readonly window: Window,
    private readonly selection: Selection,
  ) {
    this.blobs = new StoredBlobs(window.engine.store.home);
  }

  async answer(question: WindowQuestion): Promise<Answers[WindowQuestion['type']]> {
    const {
      engine: { host },
      current,
    } = this.window;
    switch (question.type) {
      case 'image':
        return (
          (await current.session?.blobs.find(question.blob)) ?? (await requireBlob(this.blobs, question.blob))
        ).toString('base64');
      case 'context':
        return this.context(this.endOf(question.turnId), question.from);
      case 'meter': {
        const agent = await this.agent();
        if (agent?.program && current.session) {
          const turn = current.session.tree.turn(this.endOf(question.turnId));
          const contexts = current.session.contextUse;
          return contexts.get(turn?.id) ?? contexts.get(turn?.parent?.id) ?? null;
        }
        const request =
          agent && (await measureRequest(host, agent, current.session, this.endOf(question.turnId)));
        return request ? { tokens: tokensOf(request), window: request.window } : null;
      }
      case 'latest': {
        const { latestOfOtherAgents } = await import('../sessions-view/latest');
        const found = await latestOfOtherAgents(this.window);
        return found
          ? { id: found.id, title: found.title, agentName: found.agent && agentName(found.agent) }
          : null;
      }
      case 'models':
        return (await host.agents.modelsOf?.(question.program, folderFor(host, current.session))) ?? [];
      case 'findFiles':
        return this.findFiles(question.query);
      case 'findTurns':
        return (await import('./mentions')).findTurns(this.window, question.query);
      case 'attachTurn':
        return (await import('./mentions')).attachTurn(this.window, question);
      case 'fates':
        return this.fates();
      case 'isFile':
        return fileInWorkspace(folderFor(host, current.session)?.root ?? null, question.path).then(
          Boolean,
          () => false,
        );
      case 'attachBytes':
        return storeAttachment(
          this.blobs,
          droppedContent(question.name, question.mime, Buffer.from(question.base64, 'base64')),
        );
      case 'attachFile': {
        const { path } = question;
        // What is dropped from the explorer comes as an address, and the remote's part of that is the page's view.
        const uri = /^[\w-]+:\/\//.test(path)
          ? vscode.Uri.file(vscode.Uri.parse(path).path)
          : await fileInWorkspace(host.workspace, path);
        return storeAttachment(this.blobs, await contentAt(uri));
      }
      case 'attachSelection':
        return storeAttachment(this.blobs, await contentAt(this.selection.require()));
    }
  }

  private async fates(): Promise<Answers['fates']> {
    const { session } = this.window.current;
    const folder =
      session && this.window.engine.host.isTrusted()
        ? ownFolder(this.window.engine.host, session)
        : undefined;
    if (
      !session ||
      folder === undefined ||
      !repositoryAround(folder) ||
      session.tree.fileEntries.length === 0
    )
      return [];
    const [{ workOf }, { fatesOf }] = await Promise.all([
      import('../../engine/authorship/work'),
      import('../../features/commits/fates'),
    ]);
    return [...(await fatesOf(folder, await workOf(session)))];
  }

  private async agent(): Promise<Agent | undefined> {
    const {
      engine: { host },
      state,
      current,
    } = this.window;
    return host.agents.find(await usualAgentId(host.agents, state, current.session)).catch(() => undefined);
  }

  private endOf(turnId: string | undefined): string | null {
    const { session, place } = this.window.current;
    return session && turnId ? requireTurn(session, turnId).last.head.id : place.entryId;
  }

  private async context(at: string | null, from: number): Promise<ContextPage> {
    const {
      engine: { host },
      current,
    } = this.window;
    const agent = await this.agent();
    const request = agent && (await previewRequest(host, agent, current.session, at));
    const parts = request?.parts ?? (await this.conversationAlone(at));
    return {
      model: agent && request && { name: agent.name, window: request.window },
      tokens: tokensOf({ parts, window: 0 }),
      total: parts.length,
      messages: parts
        .slice(from, from + MESSAGES_PER_PAGE)
        .map(({ text, ...part }) => ({ ...part, ...excerpt(text) })),
    };
  }

  /** With no model, there are no instructions or tools to speak of. */
  private async conversationAlone(at: string | null): Promise<RequestPreview['parts']> {
    const { session } = this.window.current;
    const messages = session ? await contextAt(session, at) : [];
    return messages.map((it) => ({ role: it.role, text: textOf(it), tokens: estimateTokens([it]) }));
  }

  private async findFiles(query: string): Promise<string[]> {
    const { workspace } = this.window.engine.host;
    if (workspace === null) return [];
    const [{ listFiles }, { default: fuzzysort }] = await Promise.all([
      import('../../workspace/list-files'),
      import('fuzzysort'),
    ]);
    if (!this.files || Date.now() - this.files.at > LIST_FILES_AGAIN_MS)
      this.files = { at: Date.now(), paths: listFiles(workspace) };
    const paths = await this.files.paths;
    if (query)
      return fuzzysort
        .go(query, paths, { limit: MOST_FILES_OFFERED, threshold: 0 })
        .map(({ target }) => target);
    const open = vscode.workspace.textDocuments.map(({ uri }) => vscode.workspace.asRelativePath(uri, false));
    return [
      ...new Set([...open.filter((path) => paths.includes(path)), ...paths.slice(0, MOST_FILES_OFFERED)]),
    ].slice(0, MOST_FILES_OFFERED);
  }
}

/** A path from a conversation never leads out of the workspace. */
export async function fileInWorkspace(workspace: string | null, path: string): Promise<vscode.Uri> {
  if (workspace === null) throw new CoppiceError('No folder is open.');
  const file = await new WorkspaceFolder(workspace).locate(path);
  const uri = vscode.Uri.joinPath(vscode.Uri.file(workspace), file.path);
  const found = await vscode.workspace.fs.stat(uri).then(
    ({ type }) => type & vscode.FileType.File,
    () => 0,
  );
  if (!found) throw new CoppiceError(`There is no file ${path} in this workspace.`);
  return uri;
}

import * as vscode from 'vscode';
import { besides, isCommandOf } from '../../agents/acp/commands';
import type { ProgramDirectory } from '../../agents/acp/directory';
import type { Agent, AgentDirectory, Answerer, Folder } from '../../agents/agent';
import type { Model } from '../../agents/builtin/model';
import type { Tool } from '../../agents/builtin/tools/tool';
import { NoAgentError } from '../../agents/errors';
import type { AgentChoice, Option } from '../../agents/shown';
import { noModelAdvice, programChoices } from '../../api/page/program-choices';
import type { Choice } from '../../api/page/views';
import { SLASH_COMMANDS } from '../../api/slash';
import { ChangeEmitter } from '../../sessions/change-emitter';
import { settings } from '../settings';
import type { WindowState } from '../window/window-state';
import { EndpointDirectory } from './endpoint-directory';
import { AGENTS_SETTING, editorMachine, editorPrograms, editorRecall } from './programs';

/** Under this name, the endpoints' models are in the editor's own picker too. */
export const VENDOR = 'coppice';

export const editorModelId = ({ vendor, id }: vscode.LanguageModelChat): string =>
  vendor === VENDOR ? id : `${vendor}:${id}`;

/** What can answer in this window: programs, the models of the user's endpoints, and the editor's. */
export class EditorAgents implements AgentDirectory, vscode.Disposable {
  readonly changes = new ChangeEmitter();
  readonly endpoints: EndpointDirectory;
  readonly programs: ProgramDirectory;
  /** Undefined until the editor has said. */
  editorModels: vscode.LanguageModelChat[] | undefined;
  /** Kept until the programs change, as looking takes many calls to the disk. */
  private offered: Choice[] | undefined;
  private looking: Promise<void>;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    secrets: vscode.SecretStorage,
    private readonly state: WindowState,
  ) {
    this.endpoints = new EndpointDirectory(secrets);
    this.programs = editorPrograms(() => {
      this.offered = undefined;
      this.changes.fire();
    });
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration(AGENTS_SETTING) && this.programs.refresh(),
      ),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.changes.fire()),
      this.endpoints,
      this.endpoints.onDidChange(() => this.changes.fire()),
      vscode.lm?.onDidChangeChatModels?.(() => (this.looking = this.lookInEditor())) ??
        new vscode.Disposable(() => undefined),
    );
    this.looking = this.lookInEditor();
  }

  get choices(): Choice[] {
    return [...this.models, ...(this.offered ??= programChoices(this.programs, editorMachine()))];
  }

  get models(): AgentChoice[] {
    return [
      ...this.endpoints.models.map(({ id, endpoint, model }) => ({
        id,
        name: model.id,
        group: endpoint.name,
      })),
      ...(this.editorModels ?? []).map((model) => ({
        id: editorModelId(model),
        name: model.name,
        group: model.vendor,
      })),
    ];
  }

  /** A model that has gone is not quietly replaced by another, which may be another company's. */
  get chosenId(): string | undefined {
    return this.state.values.agentId ?? this.models[0]?.id;
  }

  get problems(): string[] {
    return [...this.endpoints.listings.flatMap(({ problem }) => problem ?? []), ...this.programs.problems];
  }

  get advice(): string {
    return noModelAdvice(this.choices, this.problems);
  }

  async find(wanted?: string, extraTools?: Tool[]): Promise<Agent> {
    const isModel = (): boolean => this.models.some(({ id }) => id === (wanted ?? this.chosenId));
    const program = wanted ?? this.chosenId;
    if (program !== undefined && !isModel() && this.programs.named(program))
      return this.programs.find(program);
    if (!isModel()) await this.modelsListed();
    const id = wanted ?? this.chosenId;
    return this.around(await this.model(id), id, extraTools);
  }

  /** A program that an imported turn names, and that is not installed, does not take the place of a model that works. */
  async idOf({ id, program, model }: Answerer): Promise<string | undefined> {
    if (id !== undefined) return id;
    if (program !== undefined && this.programs.isReady(program)) return program;
    if (program !== undefined && !this.programs.get(program)?.adapter) return undefined;
    const named = (): AgentChoice[] => this.models.filter(({ name }) => name === model);
    if (program === undefined ? named().length === 0 : this.chosenId === undefined) await this.modelsListed();
    if (program !== undefined) return this.chosenId === undefined ? program : undefined;
    return (named().find((it) => it.id === this.chosenId) ?? named()[0])?.id;
  }

  modelsOf(program: string, folder: Folder | undefined): Promise<Option[]> {
    return this.programs.modelsOf(program, folder);
  }

  release(folder?: string): Promise<void> {
    return this.programs.release(folder);
  }

  /** Whether what was typed goes to the agent as it is, though it starts with a slash. */
  isOwnCommand(id: string | undefined, text: string): boolean {
    if (id === undefined || !this.programs.get(id)) return false;
    const isCoppices = isCommandOf(text.toLowerCase(), SLASH_COMMANDS);
    return !isCoppices && isCommandOf(text, besides(SLASH_COMMANDS, this.programs.commandsOf(id)));
  }

  /** The built-in agent, with this model and the editor's settings. */
  async around(model: Model, id: string | undefined, extraTools?: Tool[]): Promise<Agent> {
    const [{ BuiltinAgent }, { EDITOR_DOCUMENTS }] = await Promise.all([
      import('../../agents/builtin/agent'),
      import('../documents'),
    ]);
    return new BuiltinAgent(model, {
      id,
      maxSteps: settings.maxSteps(),
      documents: EDITOR_DOCUMENTS,
      extraTools,
      recall: editorRecall(),
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async modelsListed(): Promise<void> {
    await Promise.all([this.endpoints.asked, this.looking]);
  }

  private async model(id: string | undefined): Promise<Model> {
    const own = await this.endpoints.open(id);
    if (own) return own;
    const editors = this.editorModels?.find((model) => editorModelId(model) === id);
    if (editors) return new (await import('./editor-model')).EditorModel(editors);
    if (this.models.length === 0) throw new NoAgentError(this.advice);
    throw new NoAgentError(
      [`The model ${id} is not available.`, ...this.problems, 'Pick another.'].join(' '),
    );
  }

  /** An editor may have no such API at all, or one that only fails. */
  private async lookInEditor(): Promise<void> {
    try {
      this.editorModels = (await vscode.lm.selectChatModels()).filter(({ vendor }) => vendor !== VENDOR);
    } catch {
      this.editorModels = [];
    }
    this.changes.fire();
  }
}

import { besides } from '../../agents/acp/commands';
import type { Setup } from '../../api/page/views';
import { SLASH_COMMANDS } from '../../api/slash';
import { folderFor } from '../../engine/host';
import { runInFolderOf } from '../../engine/runs/company';
import type { Subscription } from '../../sessions/change-emitter';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import type { Actions } from '../actions';
import { optionsOf, usualAgentId } from '../window/agent-choice';

/** Keeps the prompt box told of who will answer, and of what they offer. */
export class SetupFeed {
  agentId: string | undefined;
  private told: string | undefined;
  private basis: string | undefined;
  private asked = 0;
  private readonly subscriptions: Subscription[];

  constructor(
    private readonly actions: Actions,
    private readonly post: (setup: Setup) => void,
  ) {
    const [{ window }, { agents, selection }] = [actions, actions.shared];
    this.subscriptions = [
      agents.changes.subscribe(() => void this.tell()),
      selection.changes.subscribe(() => this.told && this.send()),
      window.changes.subscribe(() => this.follow()),
    ];
    this.follow();
  }

  dispose(): void {
    this.asked++;
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** The window changes with every word of a reply, and who answers next seldom does. */
  private follow(): void {
    const { current, state, engine } = this.actions.window;
    const { agentId, sessionAgents, defaultOptions, sessionOptions } = state.values;
    const { session } = current;
    const basis = [
      session?.id,
      session?.tree.leaf?.turn.id,
      engine.runs.all.size,
      session && taskFolderOf(engine.store.home, session.id)?.root,
      agentId,
      sessionAgents.at(-1),
      JSON.stringify([defaultOptions, sessionOptions.at(-1)]),
    ].join();
    if (basis !== this.basis) void this.tell();
    this.basis = basis;
  }

  private async tell(): Promise<void> {
    const { window, agents } = this.actions.context;
    const asked = ++this.asked;
    // A journal that cannot be read is reported where it is shown.
    const id = await usualAgentId(agents, window.state, window.current.session).catch(() => undefined);
    if (asked !== this.asked) return;
    this.agentId = id ?? agents.chosenId;
    this.send();
  }

  private send(): void {
    const { window, agents, selection } = this.actions.context;
    const { agentId } = this;
    const chosen = agents.programs.get(agentId);
    const { session } = window.current;
    const program =
      chosen &&
      agents.programs.stateOf(
        chosen.id,
        folderFor(window.engine.host, session),
        optionsOf(window.state, session?.id, chosen.id),
      );
    const setup: Setup = {
      commands: [
        ...SLASH_COMMANDS,
        ...besides(SLASH_COMMANDS, chosen ? agents.programs.commandsOf(chosen.id) : []),
      ],
      agents: agents.choices,
      agentId,
      program,
      problems: agents.problems,
      selection: selection.name,
      company: session?.run ? undefined : runInFolderOf(window.engine, session)?.session.tree.title,
    };
    const text = JSON.stringify(setup);
    if (text !== this.told) this.post(setup);
    this.told = text;
  }
}

import { besides } from '../../agents/acp/commands';
import type { Setup } from '../../api/page/protocol';
import { folderFor } from '../../engine/commands/scope';
import { SLASH_COMMANDS } from '../../api/slash';
import type { Subscription } from '../../sessions/changes';
import { usualAgentId } from '../../engine/runs/choice';
import type { Actions } from '../actions';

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
    const { service, agents, selection } = actions;
    this.subscriptions = [
      agents.changes.subscribe(() => void this.tell()),
      selection.changes.subscribe(() => this.told && this.send()),
      service.changes.subscribe(() => this.follow()),
    ];
    this.follow();
  }

  dispose(): void {
    this.asked++;
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** The service changes with every word of a reply, and who answers next seldom does. */
  private follow(): void {
    const { current, state, runs } = this.actions.service;
    const { agentId, sessionAgents } = state.values;
    const { session } = current;
    const basis = [
      session?.id,
      session?.tree.leaf?.turn.id,
      runs.all.size,
      agentId,
      sessionAgents.at(-1),
    ].join();
    if (basis !== this.basis) void this.tell();
    this.basis = basis;
  }

  private async tell(): Promise<void> {
    const { service, agents } = this.actions;
    const asked = ++this.asked;
    // A journal that cannot be read is reported where it is shown.
    const id = await usualAgentId(agents, service.state, service.current.session).catch(() => undefined);
    if (asked !== this.asked) return;
    this.agentId = id ?? agents.chosenId;
    this.send();
  }

  private send(): void {
    const { service, agents, selection } = this.actions;
    const { agentId } = this;
    const chosen = agents.programs.get(agentId);
    const program =
      chosen && agents.programs.stateOf(chosen.id, folderFor(service.host, service.current.session));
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
    };
    const text = JSON.stringify(setup);
    if (text !== this.told) this.post(setup);
    this.told = text;
  }
}

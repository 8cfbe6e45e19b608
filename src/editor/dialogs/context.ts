import type * as vscode from 'vscode';
import type { Found, HostMessage } from '../../api/page/protocol';
import type { Outcome } from '../../api/wording/notice';
import type { Origin } from '../../engine/commands/scope';
import type { Command, CommandName, CommandOf } from '../../api/commands';
import type { SessionService } from '../window/window';
import type { Selection } from '../attachments';
import type { Diffs } from '../diffs';
import type { EditorAgents } from '../models/agents';
import type { SessionDirectory } from '../sessions-view/directory';

/** What a dialog may use. */
export interface EditorContext {
  service: SessionService;
  agents: EditorAgents;
  secrets: vscode.SecretStorage;
  directory: SessionDirectory;
  diffs: Diffs;
  selection: Selection;
  navigator(): Promise<{
    readonly isVisible: boolean;
    reveal(takesFocus: boolean, found?: Found): void;
    post(message: HostMessage): void;
  }>;
  run(command: Command, origin: Origin, surface: 'navigator' | 'palette'): Promise<Outcome | undefined>;
  report(outcome: Outcome | undefined): void;
}

/** Asks for what a command lacks, and runs it. Undefined when the user backs out. */
export type Dialog<Name extends CommandName> = (
  context: EditorContext,
  command: CommandOf<Name>,
  origin: Origin,
) => Promise<Outcome | undefined>;

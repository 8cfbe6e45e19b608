import type * as vscode from 'vscode';
import type { Command, CommandName, CommandOf } from '../../api/commands';
import type { Found, HostMessage } from '../../api/page/protocol';
import type { EditorAgents } from '../agents/agents';
import type { Selection } from '../attachments';
import type { Diffs } from '../diffs';
import type { SessionDirectory } from '../sessions-view/directory';
import type { Sender } from '../window/dispatch';
import type { Outcome } from '../window/place';
import type { Window } from '../window/window';

/** What a dialog may use. */
export interface EditorContext {
  window: Window;
  agents: EditorAgents;
  secrets: vscode.SecretStorage;
  directory: SessionDirectory;
  diffs: Diffs;
  selection: Selection;
  tabs: () => { show(sessionId: string): Promise<void> };
  attention: () => { goToNext(): Promise<boolean> };
  review: () => Promise<{
    show(sessionId: string | undefined): Promise<void>;
    comments: { addAtSelection(): Promise<void>; send(): Promise<Outcome | undefined> };
  }>;
  navigator(): Promise<{
    readonly isVisible: boolean;
    reveal(takesFocus: boolean, found?: Found): void;
    post(message: HostMessage): void;
  }>;
  run(command: Command, sender: Sender, surface: 'navigator' | 'palette'): Promise<Outcome | undefined>;
  report(outcome: Outcome | undefined): void;
}

/** Asks for what a command lacks, and runs it. Undefined when the user backs out. */
export type Dialog<Name extends CommandName> = (
  context: EditorContext,
  command: CommandOf<Name>,
  sender: Sender,
) => Promise<Outcome | undefined>;

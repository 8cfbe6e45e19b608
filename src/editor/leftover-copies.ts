// What a window does about scratch copies when it starts.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services } from '../engine/command';
import { describeKept } from '../engine/copies/copies';
import { causeOf } from '../tree/errors';
import { removeCopies, ScratchCopy } from '../workspace/copies/scratch-copy';
import { forMessage } from './inert';

/** Windows that the editor brings back get this long to claim the copies that they show. */
const RESTORING_MS = 10_000;

export async function tendCopies({ store: { home }, host, copies }: Services): Promise<void> {
  const own = host.workspace === null ? undefined : await ScratchCopy.around(home, host.workspace);
  if (own) return copies.holdOpen(own);
  await sleep(RESTORING_MS, undefined, { ref: false });
  if (!host.isTrusted()) return;
  await Promise.all((await removeCopies(await ScratchCopy.all(home))).map(askAbout));
}

async function askAbout(copy: ScratchCopy): Promise<void> {
  const answer = await vscode.window.showWarningMessage(
    forMessage(describeKept([copy])),
    'Open It',
    'Delete It',
  );
  if (answer === 'Delete It') await discard(copy);
  if (answer === 'Open It')
    await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(copy.root), {
      forceNewWindow: true,
    });
}

/** The notice may have waited for long, and a window may show the copy by now. */
async function discard(copy: ScratchCopy): Promise<void> {
  const cause = await copy
    .remove({ force: true })
    .then((result) => result === 'in use' && 'another window is using it', causeOf);
  if (cause) void vscode.window.showWarningMessage(forMessage(`${copy.root} was not deleted (${cause}).`));
}

import type * as vscode from 'vscode';
import { noticeAsMarkdown } from '../formats/markdown-text';
import type { Offer, Place } from '../sessions/commands';
import { offerName } from '../views/offers';
import { ACCEPT_COMMAND } from '../views/palette';

/** Coppice's own words in a response, with a button for each offer. */
export function tell(
  stream: vscode.ChatResponseStream,
  notice: string,
  place: Place,
  offers: Offer[] = [],
): void {
  if (notice) stream.markdown(`\n\n${noticeAsMarkdown(notice)}\n\n`);
  for (const offer of offers)
    stream.button({ title: offerName(offer), command: ACCEPT_COMMAND, arguments: [offer, place] });
}

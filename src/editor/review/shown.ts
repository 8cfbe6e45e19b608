// Which review was open, for the window after a reload.
import type * as vscode from 'vscode';
import * as z from 'zod';
import { DraftFile } from '../draft-file';

const shownReview = z.object({ sessionId: z.string().optional(), file: z.string() });
export type ShownReview = z.infer<typeof shownReview>;

export const shownReviewIn = (context: vscode.ExtensionContext): DraftFile<ShownReview> =>
  new DraftFile(context, 'review', shownReview);

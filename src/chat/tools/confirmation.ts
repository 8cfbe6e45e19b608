// The editor confirms only its registered tools. This one asks and does nothing else, so a change is
// made and recorded in one place, and no other extension can make one through Coppice.
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { CoppiceError } from '../../tree/errors';

export const CONFIRM_TOOL = 'coppice_confirm_change';

/** Both are Markdown. */
interface Question {
  title: string;
  details: string;
}

// The editor would show a tool's input as JSON to edit, so the question goes round it, one at a time.
const oneAtATime = pLimit(1);
let takeQuestion: (() => Question) | undefined;

export function registerConfirmation(): vscode.Disposable {
  return vscode.lm.registerTool(CONFIRM_TOOL, {
    prepareInvocation() {
      if (!takeQuestion) throw new CoppiceError('Only Coppice itself uses this tool.');
      const { title, details } = takeQuestion();
      return {
        invocationMessage: new vscode.MarkdownString(title),
        confirmationMessages: { title: `${title}?`, message: new vscode.MarkdownString(details) },
      };
    },
    invoke: () => new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(CONFIRM_TOOL)]),
  });
}

/** The editor answers a refusal with an error or with its own words, depending on how it was refused. */
export async function isAllowed(
  question: Question,
  toolInvocationToken: vscode.ChatParticipantToolToken,
  token: vscode.CancellationToken,
): Promise<boolean> {
  const { answer } = await oneAtATime(async () => {
    const answer = vscode.lm.invokeTool(CONFIRM_TOOL, { input: {}, toolInvocationToken }, token);
    await new Promise<unknown>((taken) => {
      takeQuestion = () => {
        taken(undefined);
        return question;
      };
      answer.then(taken, taken);
    });
    takeQuestion = undefined;
    return { answer };
  });
  try {
    const { content } = await answer;
    return content.some(
      (part) => part instanceof vscode.LanguageModelTextPart && part.value === CONFIRM_TOOL,
    );
  } catch (error) {
    if (error instanceof Error && error.name === 'Canceled') return false;
    throw error;
  }
}

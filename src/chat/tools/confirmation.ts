// The editor confirms only its registered tools. This one asks and does nothing else, so a change is
// made and recorded in one place, and no other extension can make one through Coppice.
import * as vscode from 'vscode';
import * as z from 'zod';

export const CONFIRM_TOOL = 'coppice_confirm_change';

const question = z.object({ title: z.string(), diff: z.string() });

export function registerConfirmation(): vscode.Disposable {
  return vscode.lm.registerTool(CONFIRM_TOOL, {
    async prepareInvocation({ input }) {
      const { codeBlock, literal } = await import('../markdown');
      const { title, diff } = question.parse(input);
      return {
        invocationMessage: new vscode.MarkdownString(literal(title)),
        confirmationMessages: {
          title: `${literal(title)}?`,
          message: new vscode.MarkdownString(codeBlock(diff, 'diff')),
        },
      };
    },
    invoke: () => new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(CONFIRM_TOOL)]),
  });
}

/** The editor answers a refusal with an error or with its own words, depending on how it was refused. */
export async function isAllowed(
  input: z.infer<typeof question>,
  toolInvocationToken: vscode.ChatParticipantToolToken,
  token: vscode.CancellationToken,
): Promise<boolean> {
  try {
    const { content } = await vscode.lm.invokeTool(CONFIRM_TOOL, { input, toolInvocationToken }, token);
    return content.some(
      (part) => part instanceof vscode.LanguageModelTextPart && part.value === CONFIRM_TOOL,
    );
  } catch (error) {
    if (error instanceof Error && error.name === 'Canceled') return false;
    throw error;
  }
}

import * as vscode from 'vscode';
import type { Tool } from '../../agents/builtin/tools/tool';
import { DeniedError } from '../../agents/errors';
import type { Attachment } from '../../tree/entries';
import { cancellation, untilStopped } from '../stopping';

/** It works only with companions, and reports back by sending requests that would pass for the user's prompts. */
const TERMINAL_TOOL = 'run_in_terminal';

/** The tools that the user attached with `#`, MCP's among them. The editor confirms and runs them. */
export function attachedTools({ toolReferences, toolInvocationToken }: vscode.ChatRequest): Tool[] {
  const isAttached = (name: string): boolean =>
    name !== TERMINAL_TOOL && toolReferences.some((it) => it.name === name);
  return vscode.lm.tools
    .filter(({ name }) => isAttached(name))
    .map(({ name, description, inputSchema }) => ({
      definition: { name, description, inputSchema },
      async call(input, { signal, path }) {
        const invoked = vscode.lm.invokeTool(name, { input, toolInvocationToken }, cancellation(signal));
        const { content } = await untilStopped(signal, invoked).catch((error: unknown) => {
          throw error instanceof Error && error.name === 'Canceled'
            ? new DeniedError('The user declined this call.')
            : error;
        });
        const texts: string[] = [];
        const attachments: Attachment[] = [];
        for (const part of content) {
          if (part instanceof vscode.LanguageModelTextPart) texts.push(part.value);
          else if (part instanceof vscode.LanguageModelPromptTsxPart) texts.push(JSON.stringify(part.value));
          else if ('LanguageModelDataPart' in vscode && part instanceof vscode.LanguageModelDataPart) {
            attachments.push({ name, mime: part.mimeType, blob: await path.blobs.put(part.data) });
          }
        }
        return { text: texts.join('\n'), attachments: attachments.length > 0 ? attachments : undefined };
      },
    }));
}

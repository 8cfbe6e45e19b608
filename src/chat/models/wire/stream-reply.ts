import * as z from 'zod';
import { CoppiceError } from '../../../tree/errors';
import { clientFor } from './client';
import { explainFailure } from './failures';
import { type Message, toWireMessages } from './messages';
import type { Server } from './server';
import { assembleToolCalls, type ToolCall, toolCallDelta } from './tool-calls';

export interface ReplyRequest {
  model: string;
  messages: Message[];
  tools?: readonly { name: string; description: string; inputSchema?: object }[];
  mustCallTool?: boolean;
}

export type ReplyPart = { type: 'text'; text: string } | ToolCall;

const chunk = z.object({
  choices: z
    .array(
      z.object({
        delta: z
          .object({ content: z.string().nullish(), tool_calls: z.array(toolCallDelta).nullish() })
          .nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
});

const CUT_SHORT: Record<string, string> = {
  length: 'The reply reached the length limit of the model. Ask it to continue, or send /compact first.',
  content_filter:
    'The content filter of the server stopped the reply. Reword the prompt, or pick another model.',
};

/** Yields text as it arrives, then the tool calls. After `signal` aborts it just ends. */
export async function* streamReply(
  server: Server,
  request: ReplyRequest,
  signal: AbortSignal,
): AsyncGenerator<ReplyPart> {
  const deltas: z.infer<typeof toolCallDelta>[] = [];
  let finish: string | null | undefined;
  try {
    const stream = await clientFor(server).chat.completions.create(
      {
        model: request.model,
        messages: toWireMessages(request.messages),
        stream: true,
        ...toolOptions(request),
      },
      { signal },
    );
    for await (const data of stream) {
      const choice = chunk.parse(data).choices?.[0];
      if (choice?.delta?.content) yield { type: 'text', text: choice.delta.content };
      deltas.push(...(choice?.delta?.tool_calls ?? []));
      finish ||= choice?.finish_reason;
    }
  } catch (error) {
    if (!signal.aborted) throw explainFailure(error, server);
  }
  if (signal.aborted) return;
  if (!finish)
    throw new CoppiceError(
      `${server.name} stopped before the reply was finished. Check the server, then try again.`,
    );
  if (CUT_SHORT[finish]) throw new CoppiceError(CUT_SHORT[finish]);
  yield* assembleToolCalls(deltas);
}

function toolOptions({ tools = [], mustCallTool }: ReplyRequest): object {
  if (tools.length === 0) return {};
  return {
    tools: tools.map(({ name, description, inputSchema = { type: 'object', properties: {} } }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    })),
    ...(mustCallTool && { tool_choice: 'required' }),
  };
}

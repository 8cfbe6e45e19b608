import * as z from 'zod';
import { OWN_TOOL_PREFIX } from '../../../tree/files';
import { RECALL_TOOLS, type RecallServer } from '../../recall';
import type { Tool } from './tool';

const answer = z.object({
  content: z.array(z.object({ text: z.string() })),
  isError: z.boolean().optional(),
});

/** Each call has a process of its own, as any other agent's would, so that no search holds up the editor. */
export function recallTools(server: RecallServer): Tool[] {
  return Object.entries(RECALL_TOOLS).map(([name, { description, input }]) => {
    const { $schema, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
    return {
      definition: { name: `${OWN_TOOL_PREFIX}history_${name}`, description, inputSchema },
      async call(given, { signal }) {
        const [{ Client }, { StdioClientTransport }] = await Promise.all([
          import('@modelcontextprotocol/sdk/client/index.js'),
          import('@modelcontextprotocol/sdk/client/stdio.js'),
        ]);
        const client = new Client({ name: 'coppice', version: '1' });
        try {
          await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }), { signal });
          const { content, isError } = answer.parse(
            await client.callTool({ name, arguments: { ...given } }, undefined, { signal }),
          );
          return { text: content.map(({ text }) => text).join('\n'), isError: isError || undefined };
        } finally {
          await client.close();
        }
      },
    };
  });
}

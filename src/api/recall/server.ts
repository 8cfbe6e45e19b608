import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import pLimit from 'p-limit';
import { RECALL_SERVER, RECALL_TOOLS } from '../../agents/recall';
import { blame, read, search } from './answers';
import { type Asker, Reach } from './reach';

/** Serves on standard input and output, until the agent closes those. */
export async function serveRecall(asker: Asker, version: string): Promise<void> {
  const server = new McpServer({ name: RECALL_SERVER, version });
  const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
  const oneAtATime = pLimit(1);
  const answering =
    <Input>(answer: (reach: Reach, input: Input) => Promise<string>) =>
    (input: Input) =>
      oneAtATime(async () => ({
        content: [{ type: 'text' as const, text: await answer(await Reach.of(asker), input) }],
      }));
  const about = <Shape>({
    description,
    input,
  }: {
    description: string;
    input: { shape: Shape };
  }): { description: string; inputSchema: Shape; annotations: typeof annotations } => ({
    description,
    inputSchema: input.shape,
    annotations,
  });
  server.registerTool('search', about(RECALL_TOOLS.search), answering(search));
  server.registerTool('read', about(RECALL_TOOLS.read), answering(read));
  server.registerTool('blame', about(RECALL_TOOLS.blame), answering(blame));
  await server.connect(new StdioServerTransport());
}

import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import * as z from 'zod';
import { realWorkspace } from '../common/real-workspace';
import { originOf } from '../hand-back/origin';
import { partsOf, type PlainMessage } from '../hand-back/parts';
import type { Writer } from '../writer';
import { projectFolders } from './folders';

const nativeLine = z.looseObject({ type: z.string(), uuid: z.string() });
type NativeLine = z.infer<typeof nativeLine>;

export const claudeCodeWriter: Writer = {
  agent: 'claude-code',
  name: 'Claude Code',
  async write(branch, surroundings) {
    const { parts, conversions } = await partsOf(branch, claudeCodeWriter);
    const cwd = await realWorkspace(surroundings);
    const [folder] = await projectFolders(cwd, surroundings);
    const sessionId = randomUUID();
    const path = resolve(folder, `${sessionId}.jsonl`);

    const lines = parts.flatMap((part) =>
      part.type === 'native' ? z.array(nativeLine).parse(part.records) : lineOf(part),
    );
    // Parallel results can each have brought along the same line.
    const chain = [...new Map(lines.map((line) => [line.uuid, line])).values()];
    // Any other entry point, or the marks of a subagent, would keep the session out of the picker.
    const session = { sessionId, cwd, entrypoint: 'cli', isSidechain: false };

    return {
      path,
      records: [
        { type: 'coppice-origin', sessionId, coppice: originOf(branch) },
        ...chain.map(({ agentId, teamName, forkedFrom, ...line }, index) => {
          const previous = chain[index - 1]?.uuid ?? null;
          const isBoundary = line.subtype === 'compact_boundary';
          const link = isBoundary
            ? { parentUuid: null, logicalParentUuid: previous }
            : { parentUuid: previous };
          return { ...line, ...link, ...session };
        }),
        { type: 'custom-title', sessionId, customTitle: branch.title },
      ],
      resume: (savedAt) => ['claude', '--resume', savedAt === path ? sessionId : savedAt],
      conversions,
    };
  },
};

function lineOf({ type, text, images }: PlainMessage): NativeLine {
  const uuid = randomUUID();
  const content = [
    ...(text ? [{ type: 'text', text }] : []),
    ...images.map(({ mime, base64 }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mime, data: base64 },
    })),
  ];
  // Replies that share an id are merged, out of order.
  const reply = {
    id: `msg_${uuid}`,
    type: 'message',
    stop_reason: 'end_turn',
    usage: { input_tokens: 0, output_tokens: 0 },
  };
  const message = { role: type, content, ...(type === 'assistant' && reply) };
  return { type, uuid, timestamp: new Date().toISOString(), userType: 'external', message };
}

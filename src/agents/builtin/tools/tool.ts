import * as z from 'zod';
import type { FileChange } from '../../../tree/entries';
import { CoppiceError } from '../../../tree/errors';
import { OWN_TOOL_PREFIX } from '../../../tree/files';
import type { WorkspaceFolder } from '../../../workspace/folder';
import type { AgentTask, ToolResult } from '../../agent';
import { DeniedError } from '../../errors';
import type { ApprovalRequest } from '../../shown';
import type { ToolDefinition } from '../model';
import type { Documents } from './documents';

export interface Tool {
  definition: ToolDefinition;
  call(input: object, task: AgentTask): Promise<ToolResult | PlannedEdit>;
}

/** An edit that has been worked out and allowed. It is journalled before `write` is called. */
export interface PlannedEdit {
  text: string;
  changes: FileChange[];
  write(): Promise<void>;
}

export interface Workspace {
  folder: WorkspaceFolder;
  documents: Documents;
}

export type ToolContext = Workspace & { task: AgentTask };

/** One schema both describes a tool to the model and checks what the model sends. */
export function ownTool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  work: (input: Input, context: ToolContext) => Promise<ToolResult | PlannedEdit>,
): (workspace: Workspace) => Tool {
  const { $schema, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return (workspace) => ({
    definition: { name: OWN_TOOL_PREFIX + name, description, inputSchema },
    async call(input, task) {
      const parsed = schema.safeParse(input);
      if (!parsed.success)
        throw new CoppiceError(`The arguments are wrong:\n${z.prettifyError(parsed.error)}`);
      return work(parsed.data, { ...workspace, task });
    },
  });
}

export async function requireApproval(task: AgentTask, request: ApprovalRequest): Promise<void> {
  const { isAllowed, reason } = await task.approve(request);
  if (isAllowed) return;
  const what =
    request.kind === 'edit' ? 'this change. The file is as it was' : 'this command. It was not run';
  throw new DeniedError(`The user declined ${what}.${reason ? ` They said: ${reason}` : ''}`);
}

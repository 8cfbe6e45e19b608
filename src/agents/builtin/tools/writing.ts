import * as z from 'zod';
import { CoppiceError } from '../../../tree/errors';
import type { WorkspaceFile } from '../../../workspace/folder';
import { approvalDiff } from '../../hunks';
import type { Codec } from './documents';
import { replaceOnce } from './replace';
import { ownTool, type PlannedEdit, requireApproval, type ToolContext } from './tool';

export const editFile = ownTool(
  'edit_file',
  'Replace one occurrence of oldText in a file. oldText must match exactly, and only once.',
  z.object({ path: z.string(), oldText: z.string().min(1), newText: z.string() }),
  async ({ path, oldText, newText }, context) => {
    const { folder, documents } = context;
    const asked = await folder.locate(path);
    const shown = (await documents.unsaved(asked))?.text ?? (await readForEdit(context, asked)).text;
    await confirm(context, `Edit ${asked.path}`, shown, replaceOnce(shown, oldText, newText));

    // The file may have changed while the question was open, so the edit is worked out afresh.
    const file = await folder.locate(path);
    if ((await (await documents.unsaved(file))?.save()) === false)
      throw new CoppiceError(`${file.path} has unsaved changes that could not be saved.`);
    const { bytes, text, codec } = await readForEdit(context, file);
    const after = await codec.encode(replaceOnce(text, oldText, newText));
    return plan(context, `Edited ${file.path}.`, file, bytes, after);
  },
);

export const createFile = ownTool(
  'create_file',
  'Create a file that does not exist yet.',
  z.object({ path: z.string(), content: z.string() }),
  async ({ path, content }, context) => {
    const requireAbsent = async (): Promise<WorkspaceFile> => {
      const file = await context.folder.locate(path);
      if (await context.folder.read(file))
        throw new CoppiceError(`${file.path} exists already. Edit it instead.`);
      return file;
    };
    await confirm(context, `Create ${(await requireAbsent()).path}`, '', content);
    const file = await requireAbsent();
    const codec = await context.documents.codecOf(file);
    return plan(context, `Created ${file.path}.`, file, null, await codec.encode(content));
  },
);

async function readForEdit(
  { folder, documents }: ToolContext,
  file: WorkspaceFile,
): Promise<{ bytes: Buffer; text: string; codec: Codec }> {
  const bytes = await folder.read(file);
  if (!bytes) throw new CoppiceError(`${file.path} does not exist. Create it instead.`);
  const codec = await documents.codecOf(file);
  const text = await codec.decode(bytes);
  if (!bytes.equals(await codec.encode(text))) {
    throw new CoppiceError(
      `${file.path} is not valid ${codec.encoding}, so an edit would damage it. The user can reopen it with the right encoding.`,
    );
  }
  return { bytes, text, codec };
}

function confirm({ task }: ToolContext, title: string, before: string, after: string): Promise<void> {
  const lines = approvalDiff(before, after, { stripTrailingCr: true });
  return requireApproval(task, { kind: 'edit', title, detail: lines.join('\n') });
}

async function plan(
  { task, folder }: ToolContext,
  text: string,
  file: WorkspaceFile,
  before: Buffer | null,
  after: Uint8Array,
): Promise<PlannedEdit> {
  const { blobs } = task.path;
  const change = {
    path: file.path,
    before: before && (await blobs.put(before)),
    after: await blobs.put(after),
    modes: before ? undefined : ({ before: 'file', after: 'file' } as const),
  };
  return { text, changes: [change], write: () => folder.write(file, after) };
}

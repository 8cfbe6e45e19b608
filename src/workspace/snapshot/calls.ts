// Which tool calls are followed by a snapshot.
import { editedBy } from '../../formats/common/tool-calls';
import { mayWriteUnseen } from '../../formats/edits/edits';
import { kindOfCall } from '../../tree/calls';
import type { ToolCall } from '../../tree/entries';
import { OWN_TOOL_PREFIX } from '../../tree/files';

export const isOwn = ({ name }: ToolCall): boolean => name.startsWith(OWN_TOOL_PREFIX);

/** Coppice's own edit tools journal their changes themselves. */
export const needsSnapshot = (call: ToolCall): boolean =>
  mayWriteUnseen(call) ||
  (!isOwn(call) && (['edit', 'write'].includes(kindOfCall(call.name)) || !!editedBy([call])));

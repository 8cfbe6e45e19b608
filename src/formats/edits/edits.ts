import { commandLineOf, gistOf } from '../../tree/calls';
import type { ToolCall } from '../../tree/entries';
import { parseObject } from '../../tree/json';
import { editedBy } from '../common/tool-calls';
import { claudeCodeEdits } from './claude-code';
import { codexEdits } from './codex';
import type { AnsweredCall, Edit } from './edit';
import { otherAgentsEdits } from './other-agents';
import { piEdits } from './pi';

/** Each gives undefined for a call that it does not know. */
const BY_AGENT: Record<string, (call: AnsweredCall) => Edit[] | undefined> = {
  'claude-code': claudeCodeEdits,
  codex: codexEdits,
  pi: piEdits,
};

const HARMLESS_TOOL =
  /^(todo_?(write|read)|update_plan|(enter|exit)planmode|askuserquestion|task(create|update|list|get)|toolsearch|skill)$/i;
const HARMLESS_PROGRAM =
  /^(cd|pwd|ls|cat|head|tail|wc|nl|rg|grep|echo|printf|which|stat|diff|cut|true|mkdir|sed -n|find|git (status|diff|log|show|grep|blame|ls-files|rev-parse|add))( |$)/;
const MAY_WRITE = /[>`]|\$\(| (-i|--in-place|-delete|-exec|-execdir|--output|--pre)\b/;

/** A refused or failed call changed nothing. A tool that is known only to edit gives its files by name. */
export function editsBy(agent: string, call: AnsweredCall): Edit[] {
  if (call.isError) return [];
  const read = Object.hasOwn(BY_AGENT, agent) ? BY_AGENT[agent] : otherAgentsEdits;
  return read?.(call) ?? (editedBy([call]) ?? []).map((path) => ({ path }));
}

/** Whether a call may have changed a file without saying so. In doubt, it may. */
export function mayWriteUnseen(call: ToolCall): boolean {
  const { kind } = gistOf(call, null);
  if (kind === 'agent') return true;
  if (kind === 'other') return !HARMLESS_TOOL.test(call.name);
  if (kind !== 'run') return false;

  const { command, cmd = command } = { ...parseObject(call.arguments) } as Record<string, unknown>;
  const line = commandLineOf(cmd);
  if (/^\s*apply_patch\b[^]*\*\*\* End Patch\s*\w*\s*$/.test(line)) return false;
  const bare = line.replace(/'[^']*'|"[^"$`]*"/g, 'text').replace(/\d?>\s*(&\d|\/dev\/null)/g, '');
  const commands = bare.split(/[;&|\n]+/).map((part) => part.trim());
  return commands.some(
    (part) => !HARMLESS_PROGRAM.test(part) || MAY_WRITE.test(part.replace(/^(rg|grep)\b[^>`$]*/, '')),
  );
}

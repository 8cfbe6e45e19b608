import { CLAUDE_CODE } from './claude-code';
import { CODEX } from './codex';
import type { Dialect } from './dialect';
import { PI } from './pi';

const DIALECTS = new Map<string, Dialect>([
  ['claude-code', CLAUDE_CODE],
  ['codex', CODEX],
  ['pi', PI],
  ['opencode', { withoutTools: () => Promise.resolve({ env: { OPENCODE_PERMISSION: '{"*":"deny"}' } }) }],
]);

export const dialectOf = ({ id }: { id: string }): Dialect => DIALECTS.get(id) ?? {};

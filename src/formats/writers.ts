import { claudeCodeWriter } from './claude-code/writer';
import { codexWriter } from './codex/writer';
import { piWriter } from './pi/writer';
import type { Writer } from './writer';

export const WRITERS: Writer[] = [claudeCodeWriter, codexWriter, piWriter];

// What reads and writes the files of each agent in `agents.ts`.
import { chatgptReader } from './chatgpt/reader';
import { claudeAiReader } from './claude-ai/reader';
import { claudeCodeFinder } from './claude-code/finder';
import { claudeCodeReader } from './claude-code/reader';
import { claudeCodeWriter } from './claude-code/writer';
import { clineFinder } from './cline/finder';
import { clineReader } from './cline/reader';
import { codewhaleFinder } from './codewhale/finder';
import { codewhaleReader } from './codewhale/reader';
import { codexFinder } from './codex/finder';
import { codexReader } from './codex/reader';
import { codexWriter } from './codex/writer';
import { copilotCliFinder } from './copilot-cli/finder';
import { copilotCliReader } from './copilot-cli/reader';
import { cursorFinder } from './cursor/finder';
import { cursorReader } from './cursor/reader';
import type { Finder } from './finder';
import { fxFinder } from './fx/finder';
import { fxReader } from './fx/reader';
import { geminiCliFinder } from './gemini-cli/finder';
import { geminiCliReader } from './gemini-cli/reader';
import { opencodeFinder } from './opencode/finder';
import { opencodeReader } from './opencode/reader';
import { piFinder } from './pi/finder';
import { piReader } from './pi/reader';
import { piWriter } from './pi/writer';
import type { Reader } from './reader';
import { vscodeChatFinder } from './vscode-chat/finder';
import { vscodeChatReader } from './vscode-chat/reader';
import type { Writer } from './writer';

export interface AgentFormat extends Reader {
  /** For an agent that has a usual folder. */
  finder?: Finder;
  /** For one that can take a branch back. */
  writer?: Writer;
}

/** The first that recognises a file reads it. */
export const AGENT_FORMATS: readonly AgentFormat[] = [
  { ...claudeCodeReader, finder: claudeCodeFinder, writer: claudeCodeWriter },
  { ...codexReader, finder: codexFinder, writer: codexWriter },
  { ...piReader, finder: piFinder, writer: piWriter },
  { ...vscodeChatReader, finder: vscodeChatFinder },
  { ...copilotCliReader, finder: copilotCliFinder },
  { ...cursorReader, finder: cursorFinder },
  { ...geminiCliReader, finder: geminiCliFinder },
  { ...opencodeReader, finder: opencodeFinder },
  { ...clineReader, finder: clineFinder },
  { ...codewhaleReader, finder: codewhaleFinder },
  { ...fxReader, finder: fxFinder },
  chatgptReader,
  claudeAiReader,
];

export const formatOf = (agent: string): AgentFormat | undefined =>
  AGENT_FORMATS.find((format) => format.agent === agent);

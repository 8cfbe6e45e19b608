// Codex sends much that nobody typed as user messages, nearly always wrapped in a tag.
import { joinTexts } from '../common/blocks';
import type { ForeignAttachment } from '../reader';
import { imagesOf, type Item, textsOf } from './items';

const KNOWN_CONTEXT =
  /^\s*(# AGENTS\.md instructions|<(environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|skill|recommended_plugins)>)/;
/** Tags of Codex's own are in snake case, which sets them apart from pasted HTML. */
const WRAPPED = /^\s*<([a-z]+_\w+)[\s>][^]*<\/\1>\s*$/;
const REPORT = /^\s*<(user_shell_command|subagent_notification)>/;
const IMAGE_FRAME = /^\s*<\/?image( [^>]*)?>\s*$/;
const AFTER_EDITOR_CONTEXT = '## My request for Codex:';

export class UserMessage {
  private readonly texts: string[];
  readonly attachments: ForeignAttachment[];

  constructor({ content }: Item) {
    this.texts = textsOf(content).filter((text) => !IMAGE_FRAME.test(text));
    this.attachments = imagesOf(content);
  }

  get looksTyped(): boolean {
    return this.unwrapped.length > 0 || this.attachments.length > 0;
  }

  /** The output of a command that the user ran, or word from a subagent. */
  get isReport(): boolean {
    return this.texts.some((text) => REPORT.test(text));
  }

  get text(): string {
    const text = joinTexts(this.looksTyped ? this.unwrapped : this.texts);
    const request = text.indexOf(AFTER_EDITOR_CONTEXT);
    return request === -1 ? text : text.slice(request + AFTER_EDITOR_CONTEXT.length).trim();
  }

  says(typed: string | undefined): boolean {
    return this.texts.join('').trim() === typed?.trim();
  }

  private get unwrapped(): string[] {
    return this.texts.filter((text) => text.trim() && !KNOWN_CONTEXT.test(text) && !WRAPPED.test(text));
  }
}

/** Early versions name the working folder only in what they tell the model. */
export function folderIn({ role, content }: Item): string | undefined {
  const context = textsOf(content).find(
    (text) => role === 'user' && text.startsWith('<environment_context>'),
  );
  return /<cwd>(.*)<\/cwd>|Current working directory: (.*)/
    .exec(context ?? '')
    ?.slice(1)
    .find(Boolean);
}

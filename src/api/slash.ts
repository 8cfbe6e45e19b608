import { CoppiceError } from '../tree/errors';
import { previewOf } from '../tree/text';
import { type Command, DECLARED, withArgument } from './commands';

export interface SlashCommand {
  name: string;
  argument?: string;
  description: string;
}

export const SLASH_COMMANDS: SlashCommand[] = DECLARED.flatMap(([name, { slash }]) =>
  slash ? { name, ...slash } : [],
);

/** Undefined for a prompt. A path such as `/usr/bin` is no command, but a misspelt command is no prompt either. */
export function parseSlash(text: string): Command | undefined {
  const [, name, argument = ''] = /^\/([a-z][\w-]*)(?:\s+(.*))?$/is.exec(text) ?? [];
  if (name === undefined) return undefined;
  const known = DECLARED.find(([type, { slash }]) => slash && (slash.name ?? type) === name.toLowerCase());
  if (known) return withArgument(known[0], argument.trim());
  throw new CoppiceError(
    `There is no command /${previewOf(name)}. Type \`/\` to see them; the palette has more under “Coppice”.`,
  );
}

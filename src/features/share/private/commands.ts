// Which files a shell command names, and what it does with them. It is read, roughly, and never run.
import { posix } from 'node:path';

export interface Mention {
  path: string;
  /** It prints the file, puts text of the command's own into it, or logs a program's output there. */
  use?: 'prints' | 'fills' | 'logs';
}

const PRINTER =
  /^(?:z?cat|bat|tac|nl|head|tail|less|more|cut|sort|uniq|tr|column|paste|diff|xxd|od|hexdump|strings|base64|sqlite3|type|get-content|gc|select-string)$/i;
/** Their first argument is a pattern or a script. */
const FILTER = /^(?:[ef]?grep|rg|ag|sed|g?awk|jq|yq)$/;
const SPEAKER = /^(?:echo|printf|cat|tee|set-content|add-content)$/i;
const PREFIX = /^(?:sudo|command|time|xargs|then|do|else|\w+=.*|[({!])$/;
const TAKES_PATTERN = /^(?:--(?:exclude|include|ignore|glob)[\w-]*|-[gtABCm])$/;
const HERE_DOCUMENT = /(<<-? ?["']?(\w+)["']?.*)\n[^]*?(?:\n\s*\2(?=\n|$)|$)/g;
const TOKEN = /(?:"(?:[^"\\]|\\[^])*"|'[^']*'|[^\s"';|&<>])+|>>?|<+|[;|&\n]/g;
const PATH_LIKE = /[\w.~@/\\-]*[./][\w.@/\\-]*\w/g;

/** `folder` is where it starts, from the session's own. */
export function mentionsIn(command: string, folder = '.'): Mention[] {
  const mentions: Mention[] = [];
  const from = (path: string): string =>
    /^(?:[~$/]|[A-Za-z]:)/.test(path) ? path : posix.join(folder, path);
  let isSpoken = false;
  for (const { tokens, isPiped } of simpleCommands(command)) {
    const words = tokens.map((token) => token.replace(/"((?:[^"\\]|\\[^])*)"|'([^']*)'|^\(|\)$/g, '$1$2'));
    while (PREFIX.test(words[0] ?? '')) words.shift();
    const program = posix.basename(words.shift() ?? '');
    const logs: boolean = program === 'tee' && isPiped && !isSpoken;
    isSpoken = (isPiped && isSpoken) || (!logs && SPEAKER.test(program));
    if (program === 'cd') folder = from(words[0] ?? '.');
    const script = /sh$/.test(program) && words[words.findIndex((word) => /^-\w*c$/.test(word)) + 1];
    if (script && /\s/.test(script)) mentions.push(...mentionsIn(script, folder));
    else
      for (const { path, use } of argumentsOf(program, words))
        mentions.push({ path: from(path), use: logs ? 'logs' : use });
  }
  return [...mentions, ...(command.match(PATH_LIKE) ?? []).map((path) => ({ path: from(path) }))];
}

function simpleCommands(command: string): { tokens: string[]; isPiped: boolean }[] {
  const commands = [{ tokens: [] as string[], isPiped: false }];
  const plain = command.replace(HERE_DOCUMENT, '$1').replace(/\\\n|\d?>&\d/g, ' ');
  for (const token of plain.match(TOKEN) ?? []) {
    if (/^[;|&\n]$/.test(token)) commands.push({ tokens: [], isPiped: token === '|' });
    else commands.at(-1)?.tokens.push(token);
  }
  return commands;
}

function* argumentsOf(program: string, words: string[]): Generator<Mention> {
  const editsInPlace = /^(?:sed|perl)$/.test(program) && words.some((word) => /^-\w*i/.test(word));
  const fills = editsInPlace || /^(?:tee|(?:set|add)-content)$/i.test(program);
  const started = program === 'find' ? words[words.indexOf('-exec') + 1] : program;
  const prints = [PRINTER, FILTER].some((it) => it.test(started ?? ''));
  // What follows the places to search may as well be what it leaves out.
  if (program === 'find' && prints)
    words = words.slice(
      0,
      words.findIndex((word) => /^[-!]/.test(word)),
    );
  let awaitsPattern = FILTER.test(program);
  for (const [index, path] of words.entries()) {
    const before = words[index - 1] ?? '';
    if (/^(?:-|[<>]+$|$)/.test(path) || TAKES_PATTERN.test(before) || before.startsWith('<<')) continue;
    if (before.startsWith('>')) yield { path, use: SPEAKER.test(program) ? 'fills' : undefined };
    else if (awaitsPattern) awaitsPattern = false;
    else if (fills) yield { path, use: 'fills' };
    else yield { path, use: prints ? 'prints' : undefined };
  }
}

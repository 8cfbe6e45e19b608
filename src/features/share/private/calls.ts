// What of a tool call, and of its result, is the content of a private file.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { commandLineOf, kindOfCall } from '../../../tree/calls';
import type { ToolCall } from '../../../tree/entries';
import { parseObject } from '../../../tree/json';
import { escapeRegExp } from '../../../tree/text';
import { smallText, statOf } from '../../../workspace/small-text';
import { mentionsIn } from './commands';
import { isDataFile, type PrivateFiles } from './private-files';

/** The words that stand for a file's content, or undefined if it may be shared. `text` is what they replace. */
export type StandIn = (path: string, text?: string) => string | undefined;

export interface SharedCall {
  arguments: string;
  /** Gives the same text if nothing of it is private. */
  result(text: string): string;
}

const PATH_KEY = /(?:path|file|filename|uri)s?$/i;
const PATCHED_FILE =
  /^(\*\*\* (?:Add|Update) File: (.+)\n)([^]*?)(?=^\*\*\* (?:(?:Add|Update|Delete) File|End Patch)|(?![^]))/gm;
/** A line of a search's output, which names its file or stands under a line that does. */
const MATCH = /^((?:[A-Za-z]:)?[^\s:]+?)(?::\d+:|-\d+-|:)(?=.)/;
const HEADING = /^(?:File: )?(\S+?):?$/;
const UNDER_HEADING = /^\s*(?:L|Line )?\d+[:-]/;
const SHORTEST_TELLING_LINE = 8;

export class PrivateCalls {
  constructor(
    private readonly files: PrivateFiles,
    private readonly standIn: StandIn,
  ) {}

  share({ name, arguments: input }: Omit<ToolCall, 'id'>): SharedCall {
    const fields = parseObject(input);
    const kind = kindOfCall(name);
    if (input.includes('*** Begin Patch')) {
      const patched = (_: string, it: unknown): unknown =>
        typeof it === 'string' ? this.sharePatch(it) : it;
      const shared = fields ? JSON.stringify(fields, patched) : this.sharePatch(input);
      const paths = [...input.matchAll(/\*\*\* \w+ File: ([^\n\\"]+)/g)].map(([, path = '']) => path);
      return { arguments: shared, result: (text) => this.first(paths, text) ?? text };
    }
    const texts = [...textsOf(fields)];
    const command = commandIn(fields);
    if (command !== undefined && (kind === 'run' || !texts.some(([key]) => PATH_KEY.test(key)))) {
      const shared = this.shareCommand(
        command,
        texts.find(([key]) => /^(?:workdir|cwd|dir(?:ectory|_path))$/.test(key))?.[1],
      );
      return {
        ...shared,
        arguments: shared.arguments === command ? input : JSON.stringify({ command: shared.arguments }),
      };
    }
    // These give only names.
    if (kind === 'list' || /glob|^find|file_?search/i.test(name))
      return { arguments: input, result: (text) => text };

    const named = texts.filter(([key]) => PATH_KEY.test(key));
    const paths = named.flatMap(([, path]) => this.expand(path));
    const others = texts.filter(([key]) => !PATH_KEY.test(key)).map(([, text]) => text);
    const mayWrite = kind !== 'read' && kind !== 'search' && others.length > 0;
    const content = mayWrite ? this.first(paths, others.join('\n')) : undefined;
    return {
      arguments: content ? JSON.stringify({ ...Object.fromEntries(named.toReversed()), content }) : input,
      result: (text) =>
        this.first(paths, text) ?? (/grep|search|^rg$/i.test(name) ? this.shareMatches(text) : text),
    };
  }

  shareCommand(command: string, folder?: string): SharedCall {
    const mentions = mentionsIn(command, folder);
    const pathsFor = (use?: string): string[] =>
      mentions.filter((it) => it.use === use).flatMap(({ path }) => this.expand(path));
    const filled = this.first(pathsFor('fills'), command);
    const result = (text: string): string => {
      // Any program may print a file that it is given.
      const quoted = [...pathsFor(undefined), ...pathsFor('fills')].filter(
        (path) => !pathsFor('logs').includes(path) && this.isQuotedIn(path, text),
      );
      const searches = /\b(?:[ef]?grep|rg|ag|findstr)\b/.test(command);
      return (
        this.first([...pathsFor('prints'), ...quoted], text) ??
        (searches ? this.shareMatches(text, folder) : text)
      );
    };
    return { arguments: filled ?? command, result };
  }

  private first(paths: string[], text: string): string | undefined {
    if (!text.trim()) return undefined;
    return paths.map((path) => this.standIn(path, text)).find((words) => words !== undefined);
  }

  private sharePatch(patch: string): string {
    return patch.replace(PATCHED_FILE, (whole, heading: string, path: string, hunks: string) => {
      const words = this.standIn(path.trim(), hunks.replace(/^[ +-]/gm, ''));
      return words ? `${heading}${words}\n` : whole;
    });
  }

  private shareMatches(output: string, folder = '.'): string {
    const from = (path: string): string => (/^(?:\/|[A-Za-z]:)/.test(path) ? path : `${folder}/${path}`);
    let heading: string | undefined;
    const lines = output.split('\n').map((line) => {
      const under = heading && UNDER_HEADING.exec(line)?.[0];
      const [start, path] = under ? [under, heading] : (MATCH.exec(line) ?? []);
      if (!under) heading = HEADING.exec(line.trim())?.[1];
      const words = start && path && this.standIn(from(path), line.slice(start.length));
      return words ? `${start} ${words}` : line;
    });
    return lines.join('\n');
  }

  private isQuotedIn(path: string, output: string): boolean {
    const content = this.files.nameOf(path) && smallText(this.files.locate(path));
    const partsIn = (boundary: RegExp): string[] =>
      [...new Set((content ?? '').split(boundary).map((part) => part.trim()))].filter(
        (part) => part.length >= SHORTEST_TELLING_LINE && output.includes(part),
      );
    // A program prints data in a layout of its own, but its fields as they are.
    return partsIn(/\n/).length > 0 || (isDataFile(path) && partsIn(/["'\n\t,;<>]|: /).length > 1);
  }

  /** With the files that a star in its last name stands for today. */
  private expand(typed: string): string[] {
    if (!typed.includes('*')) return [typed];
    const path = this.files.locate(typed);
    const hidden = basename(path).startsWith('.') ? '' : String.raw`(?!\.)`;
    const pattern = new RegExp(
      `^${hidden}${basename(path).split(/\*+/).slice(0, 4).map(escapeRegExp).join('.*')}$`,
    );
    try {
      const paths = readdirSync(dirname(path))
        .filter((name) => pattern.test(name))
        .map((name) => join(dirname(path), name));
      return [typed, ...paths.filter((it) => statOf(it)?.isFile())];
    } catch {
      return [typed];
    }
  }
}

/** Every text of the arguments, with the key that it stands under. */
function* textsOf(value: unknown, key = ''): Generator<[key: string, text: string]> {
  if (typeof value === 'string') yield [key, value];
  else if (typeof value === 'object' && value !== null)
    for (const [name, member] of Object.entries(value))
      yield* textsOf(member, Array.isArray(value) ? key : name);
}

function commandIn(fields: object | undefined): string | undefined {
  const words = [...textsOf(fields)].filter(([key]) => /^(?:command|cmd)$/.test(key)).map(([, word]) => word);
  return words.length === 0 ? undefined : commandLineOf(words);
}

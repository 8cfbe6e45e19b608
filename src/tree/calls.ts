// What a tool call did, in a few words, whichever agent made it.
import type { ToolCall } from './entries';
import { parseObject } from './json';
import { count, previewOf } from './text';

/** `names` are matched without case, underscores or Coppice's prefix. */
const KINDS = {
  read: { verb: 'Read', did: 'Read', noun: 'file', names: /^(read|view|cat)(file|manyfiles|image)?$/ },
  edit: {
    verb: 'Edit',
    did: 'Edited',
    noun: 'file',
    names: /^(multi|notebook)?edit(file)?$|^(apply)?patch$|^(str)?replace(infile|stringinfile)?$/,
  },
  write: { verb: 'Write', did: 'Wrote', noun: 'file', names: /^(write|create)((to)?file)?$/ },
  run: {
    verb: 'Run',
    did: 'Ran',
    noun: 'command',
    names: /^(bash|(local|power)?shell|(run|exec|execute|shell)(shell)?(command|interminal)?)$/,
  },
  search: {
    verb: 'Search for',
    did: 'Searched for',
    noun: 'pattern',
    names: /^(grep|glob|find|rg|(file|grep|web)?search(files|filecontent)?)$/,
  },
  list: { verb: 'List', did: 'Listed', noun: 'folder', names: /^(ls|list(files|dir|directory)?)$/ },
  fetch: { verb: 'Fetch', did: 'Fetched', noun: 'page', names: /^(web)?fetch$/ },
  agent: { verb: 'Ask', did: 'Asked', noun: 'subagent', names: /^(task|(spawn|sub|runsub)?agent)$/ },
  other: { verb: 'Use', did: 'Used', noun: 'tool', names: /^/ },
};
export type CallKind = keyof typeof KINDS;

const PATH_KEYS = ['path', 'file_path', 'filePath', 'absolute_path', 'notebook_path', 'dir_path'];
const TELLING_KEYS = ['command', 'cmd', 'query', 'pattern', 'url', 'description'];
const SHELL = /(^|[\\/])((ba|da|z|k|fi)?sh|pwsh|powershell|cmd)(\.exe)?$/i;
const RUN_THIS = /^(-l?c|-command|\/c)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export const filesInPatch = (patch: string): string[] =>
  [...patch.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());

export interface CallGist {
  kind: CallKind;
  /** Such as `Run`, and once that has worked `Ran`. Both are an unknown tool's own name. */
  verb: string;
  did: string;
  /** The file, command or query. */
  subject: string;
}

export function kindOfCall(name: string): CallKind {
  const bare = name.replace(/^(coppice|copilot)_|_/g, '').toLowerCase();
  return (Object.keys(KINDS) as CallKind[]).find((kind) => KINDS[kind].names.test(bare)) ?? 'other';
}

/** Paths inside `folder` are given from there. */
export function gistOf({ name, arguments: input }: ToolCall, folder: string | null): CallGist {
  const kind = kindOfCall(name);
  const fields = new Map<string, unknown>(Object.entries(parseObject(input) ?? { input }));
  const texts = [...TELLING_KEYS, ...PATH_KEYS, ...fields.keys()].map((key) =>
    commandLineOf(fields.get(key)),
  );
  const text = texts.find(Boolean) ?? '';
  const subject = (kind === 'edit' && filesInPatch(text)[0]) || text;
  return {
    kind,
    verb: kind === 'other' ? previewOf(name) : KINDS[kind].verb,
    did: kind === 'other' ? previewOf(name) : KINDS[kind].did,
    subject: previewOf(relativeTo(folder, subject), 200),
  };
}

/** Such as "Read 3 files, ran 2 commands". */
export function summariseCalls(calls: CallGist[]): string {
  const subjects = new Map<CallKind, string[]>();
  for (const { kind, subject } of calls) subjects.set(kind, [...(subjects.get(kind) ?? []), subject]);
  const phrases = [...subjects].map(([kind, all], index) => {
    const { did, noun } = KINDS[kind];
    return `${index === 0 ? did : did.toLowerCase()} ${count(noun === 'file' ? new Set(all).size : all.length, noun)}`;
  });
  return phrases.join(', ');
}

export function relativeTo(folder: string | null, path: string): string {
  const isInside = folder !== null && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isInside ? path.slice(folder.length + 1) : path;
}

/** A command may come as a line, or as its words. Where those only hand a line to a shell, this is that line. */
export function commandLineOf(value: unknown): string {
  const words = [value].flat().filter((word) => typeof word === 'string');
  const line = SHELL.test(words[0] ?? '') ? words.findIndex((word) => RUN_THIS.test(word)) + 1 : 0;
  return words.slice(line).join(' ');
}

// Whether a shell command has git write files, whose content is then not the agent's work.

const WRITING =
  'pull|merge|checkout|switch|stash|rebase|worktree|clone|reset|restore|revert|cherry-pick|am|bisect|submodule|subtree|sparse-checkout|checkout-index|read-tree';
/** Between two words, in a shell or in a program's list of arguments. */
const APART = String.raw`(?:\\\n|[ \t,'"[])+`;
const OPTION = String.raw`(?:(?:-[Cc]|--git-dir|--work-tree)[ =](?:"[^"]*"|'[^']*'|\S)\S*|-[\w=-]+)`;
const GIT = new RegExp(
  String.raw`\bgit(?:\.exe)?${APART}(?:${OPTION}${APART}){0,8}(?:${WRITING})(?![\w-])|\bgh +(?:pr +(?:checkout|merge)|repo +(?:clone|sync))\b`,
);
/** A branch that starts where the folder stands, and a listing. */
const WRITES_NOTHING =
  /\bgit +(?:(?:checkout +(?:-q +)?-q?b|switch +(?:-q +)?-q?c) +[^\s;&|]+(?= *(?:[;&|\n]|\d?>|$))|stash +(?:list|show)|worktree +list|restore +--staged(?![^;&|\n]* -))/g;
/** What `cat` or `tee` is given for a file is never run. */
const FILE_TEXT = /(\b(?:cat|tee) [^\n|]*<<-? *(['"])(\w+)\2[^\n|]*\n)[^]*?^\t*\3$/gm;

/** In doubt, it does. A script or an alias may too, unseen. */
export const hasGitWrite = (command: string): boolean =>
  GIT.test(withoutFileTexts(command).replace(WRITES_NOTHING, ''));

export const withoutFileTexts = (command: string): string => command.replace(FILE_TEXT, '$1');

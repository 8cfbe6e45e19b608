// Claude Code compares its repository before and after a command that succeeds. It names up to 200 files that git
// sees, and has hunks for up to five.
import * as z from 'zod';
import { kindOfCall } from '../../tree/calls';
import { parseJson } from '../../tree/json';
import { listOf, maybe, maybeText } from '../common/schemas';
import type { AnsweredCall, Edit } from './edit';
import { hasGitWrite, withoutFileTexts } from './git-commands';
import { shownBy } from './shell-hunks';
import { hunk, sideOf } from './unified-diff';

const flag = maybe(z.boolean());
const counted = hunk
  .extend({ oldLines: z.int(), newLines: z.int() })
  .refine(
    (it) => sideOf('-', it.lines).length === it.oldLines && sideOf('+', it.lines).length === it.newLines,
  );
const file = z.object({ filePath: z.string(), hunks: maybe(z.array(counted)), created: flag, deleted: flag });
const diff = z.object({
  files: z.array(z.unknown()),
  moreFiles: maybe(z.int()),
  changedFiles: listOf(z.string()),
  createdFiles: listOf(z.string()),
  deletedFiles: listOf(z.string()),
  unavailable: flag,
  skipped: flag,
  shared: flag,
});
const withDiff = z.object({ toolUseResult: z.object({ bashEditDiff: diff }) });
const input = z.object({ command: maybeText }).catch({});

/** A side with no lines starts at 0 where git made the hunks. Then the marks of a missing last line end are lost. */
const notGits = z.object({
  hunks: z
    .array(z.object({ oldStart: z.int(), oldLines: z.int(), newStart: z.int(), newLines: z.int() }).loose())
    .refine((all) =>
      all.some((it) => (!it.oldLines && it.oldStart > 0) || (!it.newLines && it.newStart > 0)),
    ),
});

/** A file that git ignored looks new once it is moved, or no longer ignored. */
const MAY_REVEAL = /\b(mv|move|rename|Move-Item|Rename-Item)\b|gitignore|info\/exclude/;

export interface ShellReport {
  edits: Edit[];
  /** They are all that the command changed, of the files that git sees. */
  isComplete: boolean;
  /** Another command ran in the repository meanwhile, so some may be its own. */
  isShared: boolean;
}

/** Undefined where the transcript does not tell, or the changes may be git's. */
export function shellReportOf(call: AnsweredCall): ShellReport | undefined {
  if (kindOfCall(call.name) !== 'run') return undefined;
  const told = withDiff.safeParse(call.native.at(-1)).data?.toolUseResult.bashEditDiff;
  const command = told && input.parse(parseJson(call.arguments)).command;
  if (!told || told.skipped || command === undefined || hasGitWrite(command)) return undefined;

  const files = new Map(
    listOf(file)
      .parse(told.files)
      .map((it) => [it.filePath, it]),
  );
  const paths = new Set([...files.keys(), ...told.changedFiles]);
  const hasMarks =
    told.files.some((it) => notGits.safeParse(it).success) ||
    [...files.values()].some(({ hunks }) => hunks?.some(({ lines }) => lines.some((it) => it[0] === '\\')));
  const mayReveal = [withoutFileTexts(command), ...paths].some((text) => MAY_REVEAL.test(text));

  const edits = [...paths].map((path): Edit => {
    const { hunks, created, deleted } = files.get(path) ?? {};
    const isCreated = created ?? told.createdFiles.includes(path);
    const isDeleted = deleted ?? told.deletedFiles.includes(path);
    return {
      path,
      ...(hunks && shownBy(hunks, isCreated ? 'after' : isDeleted ? 'before' : undefined, hasMarks)),
      ...(isCreated && (mayReveal ? { mayCreate: true } : { before: null })),
      ...(isDeleted && { after: null }),
    };
  });
  const isShared = told.shared === true;
  const areAllNamed = told.moreFiles !== undefined && paths.size >= told.files.length + told.moreFiles;
  return { edits: withMoves(edits), isComplete: areAllNamed && !told.unavailable && !isShared, isShared };
}

/** The one file that went with these lines has become the one that came with them. */
function withMoves(edits: Edit[]): Edit[] {
  const same: Edit['forwards'] = (text) => text;
  const byLines = (side: 'before' | 'after', text: string | undefined): Edit[] =>
    edits.filter((edit) => text && (edit[side] ?? edit.outlines?.[side]?.texts[0]) === text);
  const moved = new Set<Edit>();
  const all = edits.map((edit): Edit => {
    const text = edit.before ?? edit.outlines?.before?.texts[0];
    const [to, ...others] = byLines('after', text);
    if (!to || others.length > 0 || byLines('before', text).length > 1) return edit;
    moved.add(to);
    const outlines = { ...edit.outlines, ...to.outlines };
    return { ...edit, movedTo: to.path, after: to.after, outlines, forwards: same, backwards: same };
  });
  return all.filter((edit) => !moved.has(edit));
}

// The commands that bring sessions in, and write them out.
import { type Command, Option } from 'commander';
import { notesOnExport } from '../api/wording/sessions';
import { exportTo } from '../engine/commands/export';
import { EXPORT_FORMATS, exportContent } from '../engine/export/export';
import { entryAt, subcommand, surroundings, TURN, withSession } from './command';
import { inSession } from './engine';
import { importAll } from './importing';
import { print, printFile, say, shellCommand } from './output';
import { withProgress } from './progress';
import { share, type ShareOptions } from './share';

type ExportOptions = ShareOptions & { to: string };

const added = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addImportExport(program: Command): void {
  subcommand(
    program,
    'import <sources...>',
    "import other agents' sessions or Coppice containers: files, folders, or - for standard input",
  )
    .option('--here', 'file them under this folder, wherever they began')
    .action(importAll);

  subcommand(program, 'export <id>', 'write the session to a file, or hand a branch to another agent')
    .addOption(new Option('--to <format>', 'what to write').choices(EXPORT_FORMATS).makeOptionMandatory())
    .option('--at <turn>', TURN)
    .option('--out <file>', 'where to write it, or - to print it')
    .option('--force', "replace an existing file, unless it is another agent's")
    .option('--branch', 'in html, only the current branch; --at names another')
    .option('--no-mask', 'in html and markdown, keep likely secrets, private files and the home folder')
    .option('--unmask <id>', 'in html and markdown, keep this finding; may be repeated', added)
    .option('--dry-run', 'in html and markdown, list what would be masked, and write nothing')
    .action((id: string, options: ExportOptions, command: Command) => {
      if (options.to === 'html' || options.to === 'markdown') return share(id, options.to, options);
      if (options.dryRun ?? options.unmask)
        command.error('--dry-run and --unmask are for html and markdown.');
      return options.out === '-' ? printExport(id, options) : saveExport(id, options);
    });
}

function saveExport(id: string, options: ExportOptions): Promise<void> {
  return inSession(id, exportTo.use, async (context) => {
    const { to: format, at: turn, out, force: overwrite } = options;
    const exported = await withProgress('Exporting', () =>
      exportTo.run(context, { format, turn, out, overwrite }),
    );
    const [{ path, resume, folder }, notes] = [exported, notesOnExport(exported)];
    const resumeCommand = resume && shellCommand(resume);
    say(...notes, ...(resumeCommand ? [`Resume it in ${folder} with: ${resumeCommand}`] : []));
    print(options, { path, resumeCommand, folder, notes: notes.length > 0 ? notes : undefined }, () => path);
  });
}

function printExport(id: string, { to: format, at }: ExportOptions): Promise<void> {
  return withSession(id, async (session) => {
    await session.save();
    const content = await exportContent(session, {
      format,
      at: entryAt(session, at),
      surroundings: surroundings(),
    });
    await printFile(content.chunks);
    say(...(await content.notes()));
  });
}

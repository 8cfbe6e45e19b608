// A folder, and a window in it whose model changes files with the real tools.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { call } from '../../support/model-server';
import { git, put, repository } from '../../support/repository';
import { scratchFolder } from '../../support/sessions';
import { openWindow } from '../window/window';

/** Each file's text; a link as `-> target`, and an executable with `+x` before it. */
export function snapshot(root: string) {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    (it) => !/(^|\/)\.git(\/|$)/.test(it),
  );
  return Object.fromEntries(
    paths.flatMap((path) => {
      const [file, found] = [join(root, path), lstatSync(join(root, path))];
      if (found.isSymbolicLink()) return [[path, `-> ${readlinkSync(file)}`]];
      return found.isFile() ? [[path, (found.mode & 0o100 ? '+x ' : '') + readFileSync(file, 'latin1')]] : [];
    }),
  );
}

export { git, put, repository };

export const create = (path: string, content: string) => call('create_file', { path, content });
export const edit = (path: string, oldText: string, newText: string) =>
  call('edit_file', { path, oldText, newText });
export const shell = (command: string) => call('run_command', { command });

export async function project(files = {}, { isRepository = false, ...options } = {}) {
  const root = scratchFolder();
  (isRepository ? repository : put)(root, files);
  const dialogs = { policy: 'ask', answer: 'leave', asked: [], unsaved: [] };
  const window = await openWindow({
    workspace: root,
    files: {
      policy: () => dialogs.policy,
      isUnsaved: async (path) => dialogs.unsaved.includes(relative(root, path)),
      ask: async (question) => (dialogs.asked.push(question), dialogs.answer),
    },
    ...options,
  });
  const results = async (command) => {
    const { files, message } = await window.run(command);
    if (!files) throw new Error(message);
    return Object.fromEntries(files.map(({ path, result }) => [path, result]));
  };
  return {
    root,
    window,
    dialogs,
    model: window.model,
    disk: () => snapshot(root),
    byHand: (files) => put(root, files),
    /** Returns the turn's id. */
    async turn(...calls) {
      window.model.queue(...calls, 'Done.');
      await window.ask('change it');
      return window.session.tree.leaf.turn.id;
    },
    bring: (turn?: string, force = false) => results({ type: 'bringFiles', turn, force }),
    undo: (force = false) => results({ type: 'undoBringFiles', force }),
  };
}

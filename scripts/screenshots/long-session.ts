// A session long enough to be drawn as rows, with a branch, a commit and changes to review. Its text is written for the picture.
import type { Editor } from '../../test/support/editor/editor';
import { call, type ModelServer } from '../../test/support/model-server';
import { git, repository } from '../../test/support/repository';

const SEARCH = `import { index } from './index.js';

export function search(query, options = {}) {
  const words = query.split(' ');
  const hits = index.find(words);

  hits.sort((a, b) => b.score - a.score);

  // Callers show these as they are.
  const results = hits;

  return { results };
}
`;

type Turn = [prompt: string, reply: string, edit?: [oldText: string, newText: string]];

/** Turns, with commands of Coppice and git between them. */
const STEPS: (Turn | { coppice: string[] } | { git: string[] })[] = [
  ['How does search work today?', 'It splits the query at spaces, and returns every hit, best first.'],
  ['Why is “Oak  tree” empty?', 'Two spaces make an empty word, which nothing matches.'],
  ['Split at any white space', 'Done.', ["query.split(' ')", 'query.trim().split(/\\s+/)']],
  ['Ignore case too', 'The query is lower-cased first.', ['query.trim()', 'query.toLowerCase().trim()']],
  { git: ['commit', '-qam', 'Read queries more kindly'] },
  [
    'Large answers are slow. Options?',
    'Pages by offset are simplest. A cursor holds still as the index grows.',
  ],
  ['Sketch it with a cursor', 'A cursor would carry the last score and id.'],
  ['What would clients need to change?', 'They could no longer jump to a page.'],
  { coppice: ['rewind', '--by', '2'] },
  ['Use an offset, 20 to a page', 'Done.', ['results = hits;', 'results = hits.slice(options.offset, 20);']],
  ['Is the second page right?', 'No. The end of the slice must move with the offset.'],
  [
    'Fix that',
    'Each page now has 20.',
    [
      'const results = hits.slice(options.offset, 20);',
      'const { offset = 0, limit = 20 } = options;\n  const results = hits.slice(offset, offset + limit);',
    ],
  ],
  ['Can a hit appear on two pages?', 'Yes, when two have the same score.'],
  [
    'Break ties by id',
    'Equal scores now keep one order.',
    ['b.score - a.score', 'b.score - a.score || a.id - b.id'],
  ],
  ['Which callers need every hit?', 'Only the export, which can pass a limit of its own.'],
  [
    'Return the total as well',
    'The answer now has `total`, so a client can count the pages.',
    ['{ results }', '{ results, total: hits.length }'],
  ],
];

/** Returns its id. */
export async function addLongSession(editor: Editor, model: ModelServer): Promise<string> {
  const path = 'search.js';
  repository(editor.workspace, { [path]: SEARCH });
  let id = 'new';
  for (const step of STEPS) {
    if ('git' in step) git(editor.workspace, ...step.git);
    else if ('coppice' in step) await editor.cliJson(...step.coppice.toSpliced(1, 0, id));
    else {
      const [prompt, reply, edit] = step;
      if (edit) model.queue(call('edit_file', { path, oldText: edit[0], newText: edit[1] }));
      model.queue(reply);
      const agent = ['--with', 'sample', '--endpoint', model.baseUrl, '--yes'];
      ({ id } = await editor.cliJson<{ id: string }>('ask', id, prompt, ...agent));
    }
  }
  return id;
}

import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { collectPage } from '../../../src/api/page/share/collect';
import { PrivateFiles } from '../../../src/features/share/private/private-files';
import { prepareShare } from '../../../src/features/share/share';
import { StoredBlobs } from '../../../src/store/blobs';
import { HEADER, lines, openJournal, scratchFolder, scratchStore } from '../../support/sessions';

const NOTES = 'the gate is behind the walnut';

function project(files = {}) {
  const folder = scratchFolder();
  const all = {
    '.gitignore': '.env\nnotes.md\nout/\n*.local.json\n',
    'notes.md': `${NOTES}\n`,
    'out/run.js': '',
    ...files,
  };
  for (const [path, text] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const asJson = async (copy, standIn) => ({
  text: JSON.stringify((await collectPage(copy, standIn)).shared),
  notes: [],
});

/** Each step is a type, a body and more of a head. */
async function shared(workspace, steps, store = scratchStore()) {
  const entries = [['prompt', { text: 'Go' }], ...steps].map(([type, body, head], index) => ({
    ...{ type, id: `e${index}`, parentId: index > 0 ? `e${index - 1}` : null, time: 1, ...head, body },
  }));
  const session = await openJournal(lines({ ...HEADER, workspace }, ...entries), store);
  return prepareShare(
    store.home,
    scratchFolder(),
    session,
    { at: entries.at(-1).id, isWholeTree: true },
    asJson,
  );
}

const call = (name, input, text, head = {}, more = {}) => [
  [
    'reply',
    {
      text: '',
      toolCalls: [{ id: 'c', name, arguments: typeof input === 'string' ? input : JSON.stringify(input) }],
    },
    { tools: [name] },
  ],
  ['tool_result', { text, callId: 'c', ...more }, head],
];
const run = (command, output = NOTES) => call('Bash', { command }, output);
const patch = `*** Begin Patch\n*** Update File: notes.md\n@@\n+${NOTES}\n*** Add File: a.ts\n+in the open\n*** End Patch`;
const tool = (text) => ({ role: 'tool', text });

test.each<[string, (folder: string) => unknown[]]>([
  ['a read', (folder) => call('Read', { file_path: join(folder, 'notes.md') }, `1→${NOTES}`)],
  ['a read in an ignored folder', () => call('read', { path: 'out/gone/a.js' }, NOTES)],
  ['a read of a secret file elsewhere', () => call('read', { path: '~/.aws/credentials' }, NOTES)],
  [
    'a read through a link',
    (folder) => (symlinkSync('notes.md', join(folder, 'link')), call('read', { path: 'link' }, NOTES)),
  ],
  ['an edit', () => call('Edit', { file_path: 'notes.md', old_string: NOTES, new_string: 'x' }, NOTES)],
  ['a write', () => call('write_to_file', { path: 'notes.md', content: NOTES }, 'Done')],
  ['a patch', () => call('apply_patch', patch, 'Done')],
  ['a patch in a command', () => call('shell', { command: ['apply_patch', patch] }, 'Done')],
  ['cat', () => run('ls && cat "./notes.md" | head')],
  ['a star', () => run('head not*', 'a walnut')],
  ['a command in another folder', () => run('cd out; sed -n 1,9p a.js')],
  ['Codex’s shell', () => call('shell', { command: ['bash', '-lc', 'nl a.js'], workdir: 'out' }, NOTES)],
  ['a program with a flag -c', () => call('shell', { command: ['head', '-c', '9', 'notes.md'] }, 'a walnut')],
  ['a script', () => run(`python -c "print(open('notes.md').read())"`)],
  [
    'a program that lays data out anew',
    (folder) => {
      writeFileSync(join(folder, 'out/a.json'), '{"name":"Ada Walker","tree":"old walnut"}');
      return run('python -m json.tool out/a.json', '{\n "name": "Ada Walker",\n "tree": "old walnut"\n}');
    },
  ],
  ['find', () => run('find out -name "a*" -exec head -3 {} +')],
  ['tee', () => run(`echo "${NOTES}" | sort | tee notes.md`)],
  ['echo', () => run(`echo "${NOTES}" >> notes.md`, '')],
  ['a here-document', () => run(`cat > out/a.txt <<'END'\n${NOTES}\nEND`, '')],
  ['grep', () => run('grep -rn gate .', `./a.ts:1:in the open\n./notes.md:1:${NOTES}`)],
  ['a search that names no file', () => run('grep -rhn gate .', `1:in the open\n1:${NOTES}`)],
  ['a program that finds the file itself', () => run('npm start', `in the open\nLoaded "${NOTES}".`)],
  [
    'a search of a large table',
    (folder) => {
      const rows = Array.from({ length: 40_000 }, (_, row) => `${row},tree ${row},walnut\r\n`);
      writeFileSync(join(folder, 'out/trees.csv'), rows.join(''));
      return run('grep -rh tree .', rows.slice(-4000).join(''));
    },
  ],
  [
    'a search that meets a log and a word on its own',
    (folder) => {
      writeFileSync(join(folder, 'out/app.log'), 'Ada asked for a walnut\nwalnut-77\n');
      return run('find . -type f | xargs cat', 'Ada asked for a walnut\nin the open\nwalnut-77');
    },
  ],
  [
    'a reply that quotes a file which is gone',
    () => [
      ...call(
        'Read',
        { file_path: 'out/gone.txt' },
        '1→Ada keeps her spare key by the old walnut\n2→walnut 4821',
      ),
      ['reply', { text: 'It says that she “keeps her spare key by the old walnut”, and `walnut 4821`.' }],
    ],
  ],
  [
    'a reply that knows the file without a tool',
    () => [['reply', { text: `Your notes say that ${NOTES}.` }, { time: Date.now() + 60_000 }]],
  ],
  ['a search by headings', () => call('grep', { pattern: 'gate' }, `notes.md:\n  Line 1: ${NOTES}`)],
  ['the user’s command', () => [['note', { text: `$ cat notes.md\n${NOTES}` }]]],
  [
    'the user’s command in Claude Code',
    () =>
      ['<bash-input>cat notes.md</bash-input>', `<bash-stdout>${NOTES}</bash-stdout>`].map((text) => [
        'note',
        { text },
      ]),
  ],
  [
    'a subagent',
    () =>
      call(
        'Task',
        { prompt: 'Look' },
        'Seen',
        {},
        {
          subagent: [
            tool('Read {"file_path":"notes.md"}'),
            tool(NOTES),
            tool(`Write {"file_path":"notes.md","content":"${NOTES}…`),
          ],
        },
      ),
  ],
])('an ignored file’s content stays out of %s, unless the user keeps it', async (_, stepsIn) => {
  const folder = project();
  const steps = stepsIn(folder);
  const { masked, findings, keeping } = await shared(folder, steps);
  expect(masked.text).not.toContain('walnut');
  expect(masked.text.includes('in the open')).toBe(JSON.stringify(steps).includes('in the open'));
  expect(findings).toMatchObject([{ kind: 'content of a private file' }]);
  expect((await keeping(new Set([findings[0].id]))).text).toContain('walnut');
});

test.each([
  'node out/run.js',
  'source .env && npm test > out/log',
  'ls out; rm -rf out',
  'grep -r out src --exclude-dir out',
  'cat .env.example',
  'find . -path ./out -prune -o -exec grep -l x {} +',
])('the output of `%s` is no ignored file’s content', async (command) => {
  const { masked, findings } = await shared(project(), run(command, '12 passed'));
  expect(masked.text).toContain('12 passed');
  expect(findings).toEqual([]);
});

test.each([
  [
    'a source file and its build',
    { 'a.js': NOTES, 'notes.md': '', 'out/a.js': NOTES },
    run('grep -rh gate .'),
  ],
  ['a command’s output and its log', { 'notes.md': '', 'out/test.log': NOTES }, run('npm test')],
  ['a reply and a later log of the chat', {}, [['reply', { text: NOTES }], ...run('grep -rh gate .')]],
  ['an installed package', { 'notes.md': '', 'out/node_modules/a.txt': NOTES }, run('grep -rh gate .')],
  [
    'a path in a report',
    { 'out/report.json': '["src/trees/of/the/old/walnut", "walnut.test.ts"]' },
    run('find .', 'src/trees/of/the/old/walnut\nwalnut.test.ts'),
  ],
])('text that an ignored file has too is shared, if it is %s', async (_, files, steps) => {
  const { masked, findings } = await shared(project(files), steps);
  expect(masked.text).toContain('walnut');
  expect(findings).toEqual([]);
});

const PEOPLE = 'id,name,mail,phone\n1,Zoë Okonkwo,zoe@bluefern.org,555-201-7788\n';
const LOG = '2026-12-30 10:00:02 ERROR the payment of Zoë Okonkwo was declined at the checkout again';
const says = (text) => ['reply', { text }];

test.each([
  [
    'a sentence that a program prints',
    run('npm start', 'Sent to Zoë Okonkwo <zoe@bluefern.org> at 555-201-7788'),
  ],
  ['escaped JSON', run('python3 dump.py', String.raw`{"name": "Zo\u00eb Okonkwo", "to":"zoe@bluefern.org"}`)],
  ['a command', run('mail to:zoe@bluefern.org', 'Sent')],
  [
    'a reply',
    [...call('Read', { file_path: 'out/people.csv' }, PEOPLE), says('- **Zoë Okonkwo** (zoe@bluefern.org)')],
  ],
  ['a log that a script prints', [...run('sh logs.sh', LOG), says(`It says “${LOG.slice(20)}”.`)]],
  ['a comment of a secret file', run('sh show.sh', '# This is the box of Okonkwo Industries')],
  ['a clause with no spaces', [says('「来月の取締役会で解任を提案します」とあります。')]],
])('private data stays out of %s', async (_, steps) => {
  const folder = project({
    'out/people.csv': PEOPLE,
    'out/app.log': LOG,
    '.env': '# This is the box of Okonkwo Industries\n',
    'notes.md': '来月の取締役会で解任を提案します。まだ秘密です。',
  });
  expect((await shared(folder, steps)).masked.text).not.toMatch(/Okonkwo|bluefern|7788|checkout|取締役/);
});

test('rows that the session copies from an ignored table stay out of the copy’s diff', async () => {
  const store = scratchStore();
  const changes = [
    { path: 'copy.csv', before: null, after: await new StoredBlobs(store.home).put(Buffer.from(PEOPLE)) },
  ];
  const folder = project({ 'out/people.csv': PEOPLE, 'copy.csv': PEOPLE });
  const { masked } = await shared(folder, call('Bash', { command: 'make' }, 'Done', { changes }), store);
  expect(masked.text).toContain('+«content of out/ left out»');
  expect(masked.text).not.toMatch(/Okonkwo|bluefern|7788/);
});

test.each([
  ['npm test 2>&1; echo "exit $?"', 'out/test.log'],
  ['npm test | grep -v slow | head -30', 'out/test.log'],
  ['npm test 2>&1 | tee out/test.log', 'out/test.log'],
  ['npm test', 'out/test-results/last.txt'],
])('`%s` stays readable, though %s has its output', async (command, path) => {
  const output = 'not ok 4 - Refunds are rounded to whole cents\n  Expected 11';
  const { masked, findings } = await shared(project({ [path]: output }), run(command, output));
  expect([findings, masked.text]).toEqual([[], expect.stringMatching(/npm test[^]*whole cents/)]);
});

test('an edit of an ignored file has no diff, and a value that it replaced is still masked', async () => {
  const store = scratchStore();
  const put = (text) => new StoredBlobs(store.home).put(Buffer.from(text));
  const changes = [
    {
      path: '.env',
      before: await put('CROP=walnut\nDOOR=old-oak-door\n'),
      after: await put('CROP=walnut\n'),
    },
  ];
  const steps = [
    ...call('coppice_edit_file', { path: '.env' }, 'Edited', { changes }),
    ['reply', { text: 'No more old-oak-door.' }],
  ];
  const { text } = (await shared(project(), steps, store)).masked;
  expect(Object.values(JSON.parse(text).diffs)).toEqual([
    [{ path: '.env', hunks: '«content of .env left out»' }],
  ]);
  expect(text).not.toMatch(/walnut|old-oak/);
});

test('values of the project’s secret files are masked in any text, and its open settings are not', async () => {
  const drawn = (name) => `${name}Zq7Xk2Vw9Jf4Qp8`;
  const folder = project({
    '.env': `DB_PASS=sunflower # the old one
      export DOOR="purple monkey dishwasher"
      ODD=a#b$c;d&e=f9
      # BACKUP=${drawn('a')}
      RPC_URL=https://rpc.example.com/v2/${drawn('b')}
      DATABASE_URL=postgres://sam:plum%40tree9@localhost/orchard
      POSTGRES_PASSWORD=postgres
      CACHE_URL=redis://localhost:6379/shed
      DB_USER=gardener
      REDIS_PASSWORD=gardener
      NODE_ENV=development
      AWS_REGION=eu-west-1
      PORT=3000
      BASIC_AUTH=deploy:Summer2031x
      DB_PASSWORD_APP=Autumn2031y
      PYTHONPATH=src/backend
      OAUTH_SCOPE=read:user
      MODEL=gpt-4o-mini
      API_KEY=your-key-here`.replace(/\n +/g, '\r\n'),
    'api/.env.production': Buffer.from('\uFEFFPIN_CODE=Winter2031!', 'utf16le'),
    'app.local.json': JSON.stringify({ mailer: drawn('c'), theme: 'solarized-dark' }),
    'config/master.key': `${drawn('d')}\n`,
    '.env.example': 'SHOWN=plain-for-all',
  });
  const hidden = [
    'sunflower',
    'purple monkey dishwasher',
    'a#b$c;d&e=f9',
    'plum@tree9',
    'Winter2031!',
    'Summer2031x',
    'Autumn2031y',
    ...[...'abcd'].map(drawn),
  ];
  const open =
    'postgres gardener development eu-west-1 3000 gpt-4o-mini your-key-here https://rpc.example.com/v2/ localhost/orchard redis://localhost:6379/shed solarized-dark plain-for-all sunflowers src/backend read:user';
  const { masked, findings } = await shared(folder, [['reply', { text: `${hidden.join(' , ')} , ${open}` }]]);
  const [reply] = Object.values(JSON.parse(masked.text).parts)[0][0].steps.slice(-1);
  expect(reply.text.replace(/«masked \d+»/g, '#')).toBe(`${'# , '.repeat(hidden.length)}${open}`);
  expect(findings.map(({ place }) => place)).toContain('DB_PASS in .env');
});

test('a password in the first prompt reaches neither the title nor the file’s name, even cut short', async () => {
  const title = (text) => ['title', undefined, { title: text }];
  const prompt = ['prompt', { text: 'The password is Tr0ub4dor&3 now' }, { parentId: null }];
  for (const more of [[], [title('Try Tr0ub4d…')]]) {
    const store = scratchStore();
    const entries = [prompt, ...more].map(([type, body, head], at) => ({
      type,
      id: `e${at}`,
      parentId: null,
      time: 1,
      ...head,
      body,
    }));
    const session = await openJournal(lines(HEADER, ...entries), store);
    const { masked, fileName } = await prepareShare(
      store.home,
      scratchFolder(),
      session,
      { at: 'e0' },
      asJson,
    );
    expect(`${masked.text} ${fileName}`).not.toMatch(/tr0ub/i);
  }
});

test('a session from another machine says so, and still leaves out what is named as a secret file', async () => {
  const { masked } = await shared('C:\\garden', call('Read', { file_path: 'C:\\garden\\.env' }, NOTES));
  expect(masked.text).not.toContain('walnut');
  expect(masked.notes).toEqual([expect.stringContaining('not on this machine')]);
});

test('what counts as ignored is what git says', async () => {
  const top = project({
    '.gitignore': '*.log\n!keep.log\n/build\ncache/\n',
    'app/.gitignore': '!app.log\nlocal/*\n!local/shared\n',
  });
  execFileSync('git', ['init', '-q', top]);
  writeFileSync(join(top, '.git/info/exclude'), 'mine.txt\n');
  const paths = [
    'a.log',
    'keep.log',
    'app.log',
    'build/a',
    '../build/a',
    'x/cache/keep.log',
    'local/a',
    'local/shared',
    'mine.txt',
    'a.ts',
  ];
  const folder = join(top, 'app');
  const ignored = execFileSync('git', ['check-ignore', ...paths], { cwd: folder, encoding: 'utf8' });
  const files = await PrivateFiles.of(folder, [], scratchFolder());
  expect(paths.filter((path) => files.nameOf(path))).toEqual(ignored.trim().split('\n'));
});

test.each([
  ['.env', 'SMTP_PASS="sunny meadow lark"', 'sunny+meadow+lark'],
  ['.pgpass', 'db.test:5432:app:bob:Elderflower9', 'Elderflower9'],
  ['db_password.txt', 'Quince-Jelly-88', 'Quince-Jelly-88'],
])('a value of %s is masked in a program’s output', async (path, text, printed) => {
  const workspace = project({ '.gitignore': `${path}\n`, [path]: `${text}\n` });
  const { masked } = await shared(workspace, run('npm start', `Refused ${printed} at the gate`));
  expect(masked.text).toMatch(/Refused «masked \d» at the gate/);
});

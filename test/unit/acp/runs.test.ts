import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { pathsChangedIn } from '../../../src/tree/files';
import { summarise } from '../../../src/tree/summary';
import { nodesOf } from '../../../src/tree/turns';
import { PICTURE } from '../formats/agent-records';
import { say } from '../join/terminal';
import { openWindow } from './window';

const sessionsPrompted = ({ log }) => log.of('session/prompt').map(({ params }) => params.sessionId);
const patiently = (check) => vi.waitFor(check, 20_000);

describe.each(['fake', 'pi'])('with %s', (agent) => {
  test('the tip keeps its process and session, over a reload its session, and a branch gets its own', async () => {
    let window = openWindow();
    await window.ask('one', { agent });
    await window.ask('two');
    expect(window.log.of('start')).toHaveLength(1);
    window = await window.reload();
    expect(window.log.running).toEqual([]);
    await window.ask('three');
    expect(await window.texts()).toEqual(['one', 'two', 'three'].flatMap((it) => [it, `Reply to ${it}`]));
    expect(window.log.prompts).toEqual(['one', 'two', 'three']);
    expect(new Set(sessionsPrompted(window)).size).toBe(1);

    await window.ask('other', { after: '1' });
    await window.ask('on');
    const [first, , , branch, next] = sessionsPrompted(window);
    expect([branch === first, branch === next]).toEqual([false, true]);
    expect(window.session.tree.turns).toHaveLength(5);
  });

  test('a fork does not go on in the session of its source', async () => {
    const window = openWindow();
    await window.ask('one', { agent });
    await window.finish({ type: 'fork', turn: '1' });
    await window.ask('two');
    expect(new Set(sessionsPrompted(window)).size).toBe(2);
  });

  test('Stop keeps what had streamed, and Continue goes on from there', async () => {
    const window = openWindow();
    const { until, finished, run } = await window.start({ type: 'prompt', text: 'slow', agent });
    await until('text');
    run.stop();
    expect(await finished).toMatchObject({ message: 'Stopped.', offers: [{ title: 'Continue' }] });
    expect(window.log.of('session/cancel')).toHaveLength(1);
    expect((await window.entries()).at(-1)).toMatchObject({
      status: 'interrupted',
      body: { text: 'Half a' },
    });

    await window.finish({ type: 'continue' });
    expect(window.log.prompts.at(-1)).toMatch(/^Your reply was cut off/);
    await window.ask('on');
    expect((await window.texts()).map((text) => text.slice(0, 13))).toEqual([
      'slow',
      'Half a',
      'Your reply wa',
      'Reply to Your',
      'on',
      'Reply to on',
    ]);
    // pi's own file lacks the half, so it gets one that has it.
    expect(window.log.of('start')).toHaveLength(agent === 'pi' ? 2 : 1);
  });
});

test("a turn is journalled once, as the agent's own records", async () => {
  const window = openWindow();
  const { run, finished } = await window.start({ type: 'prompt', text: 'one', agent: 'pi' });
  const { turnId } = run;
  await finished;
  expect(await window.entries()).toMatchObject([
    { id: turnId, body: { source: { native: [{ type: 'message' }] } } },
    { model: 'recorded', usage: { cost: 0.25 }, body: { source: { native: [{ type: 'message' }] } } },
  ]);
  const [name] = readdirSync(window.piFolder);
  expect(await importFile(window.store, join(window.piFolder, name))).toMatchObject([
    { id: window.session.id, added: 0 },
  ]);
});

test('a session that went on in a terminal, or is gone, is written anew', async () => {
  let window = openWindow();
  await window.ask('one', { agent: 'pi' });
  window = await window.reload();
  say('pi', join(window.piFolder, readdirSync(window.piFolder)[0]), 'elsewhere');
  await window.ask('two');
  expect(await window.texts()).toEqual(['one', 'Reply to one', 'two', 'Reply to two']);
  expect(window.session.tree.turns).toHaveLength(3);

  window = await window.reload();
  for (const name of readdirSync(window.piFolder)) rmSync(join(window.piFolder, name));
  await window.ask('three');
  expect(new Set(sessionsPrompted(window)).size).toBe(3);
  const written = readFileSync(join(window.piFolder, readdirSync(window.piFolder)[0]), 'utf8');
  expect(written).toContain('Reply to two');
  expect(written).not.toContain('elsewhere');
});

test('an agent whose sessions cannot be written gets the path as text, and the user hears it once', async () => {
  const window = openWindow({ flags: ['forgetful'] });
  await window.ask('one', { agent: 'pi' });
  expect((await window.ask('two', { agent: 'fake' })).message).toContain('got the earlier turns as text');
  expect(window.log.prompts.at(-1)).toMatch(/<user>\none\n<\/user>\n<assistant>\nReply to one\n[^]*\ntwo$/);
  expect((await window.ask('other', { agent: 'fake', after: '1' })).message).toBe('');
  expect(window.log.prompts.at(-1)).not.toContain('two');

  const reloaded = await window.reload();
  await reloaded.ask('on');
  expect(window.log.prompts.at(-1)).toMatch(/Reply to one[^]*Reply to other[^]*\non$/);
});

test('a session goes on with its last agent, until another is chosen in it', async () => {
  const window = openWindow();
  const author = async () => (await window.entries()).at(-1).body.source.agent;
  await window.ask('one', { agent: 'pi' });
  const { id } = window.session;
  await window.finish({ type: 'new' });
  await window.finish({ type: 'chooseAgent', agent: 'fake' });
  await window.finish({ type: 'resume', target: id });
  await window.ask('two');
  expect(await author()).toBe('pi');
  await window.finish({ type: 'chooseAgent', agent: 'fake' });
  await window.ask('three');
  expect(await author()).toBe('fake');
});

test('an edit is asked for with its diff, and is recorded only if it was allowed', async () => {
  const window = openWindow();
  const { updates } = await window.ask('plan a.txt', { decision: 'deny' });
  expect(updates.find(({ type }) => type === 'plan').steps).toHaveLength(3);
  expect(updates.find(({ approval }) => approval).approval).toMatchObject({
    kind: 'edit',
    title: 'Write a.txt',
    detail: '+++ a.txt\n@@ -0,0 +1,1 @@\n+sapling',
  });
  expect(existsSync(join(window.workspace, 'a.txt'))).toBe(false);
  expect((await window.entries()).slice(1)).toMatchObject([
    { tools: ['edit'], body: { reasoning: 'Thinking it over' } },
    { body: { isError: true, text: 'Refused.' } },
    { body: { text: 'Left alone.' } },
  ]);

  await window.ask('edit a.txt', { decision: 'session' });
  await window.ask('edit b.txt');
  const { tree } = window.session;
  expect(tree.turns.map((turn) => pathsChangedIn(tree, nodesOf(turn)))).toEqual([[], ['a.txt'], ['b.txt']]);
  expect(window.log.all.flatMap(({ result }) => result?.outcome.optionId ?? [])).toEqual([
    'reject_once',
    'allow_once',
    'allow_once',
  ]);
  expect(summarise(tree.leaf.turn).usage).toEqual({ input: 10, output: 2, cost: 0.25 });
  expect(window.session.contextUse.get(tree.leaf.turn.id)).toEqual({ tokens: 250, window: 1000 });

  await window.ask('other', { after: '1' });
  expect(window.log.prompts.at(-1)).toMatch(/a\.txt[^]*b\.txt[^]*\nother$/);
});

test.each([[[]], [['blind']]])('attachments go along, or the user is told (%j)', async (flags) => {
  const window = openWindow({ flags });
  await window.ask('one');
  const attach = async (name, mime, bytes) => ({ name, mime, blob: await window.session.blobs.put(bytes) });
  const attachments = [
    await attach('a.png', 'image/png', Buffer.from(PICTURE, 'base64')),
    await attach('a.txt', 'text/plain', Buffer.from('acorn')),
  ];
  const { message } = await window.ask('look', { attachments });
  const [{ text }, ...images] = window.log.of('session/prompt')[1].params.prompt;
  expect(text).toContain('look\n\n[Attached: a.txt]\nacorn');
  expect(images).toEqual(flags.length ? [] : [{ type: 'image', mimeType: 'image/png', data: PICTURE }]);
  expect(message.includes('takes no images')).toBe(flags.length > 0);
});

test.each([[[]], [['old-modes']]])('the mode that is shown is the one that is used (%j)', async (flags) => {
  const window = openWindow({ flags });
  const shown = () => window.state().options.find(({ kind }) => kind === 'mode')?.value;
  const used = () => window.log.of('session/prompt').at(-1).values.mode;
  await patiently(() => expect(shown()).toBe('ask'));
  await window.choose('mode', 'plan');
  const { updates } = await window.ask('one');
  expect(updates).toContainEqual({ type: 'introduction', text: 'Fake, in the mode “Plan”' });
  expect([shown(), used(), window.log.of('start').length]).toEqual(['plan', 'plan', 1]);

  await window.ask('leave');
  await window.ask('other', { after: '1' });
  expect([shown(), used()]).toEqual(['bold', 'bold']);

  await window.choose('mode', 'reckless');
  expect((await window.ask('two')).message).toBe('Fake has no mode “reckless”. It has: ask, plan, bold.');
  expect(window.log.prompts).toHaveLength(3);
});

test("an agent's own command comes first in what it is sent, also where Coppice has one of that name", async () => {
  const window = openWindow();
  await window.ask('one', { agent: 'pi' });
  await window.ask('/agent:compact now');
  expect(window.log.prompts.at(-1)).toBe('/compact now');
});

test('an agent writes a summary in a session apart', async () => {
  const window = openWindow();
  await window.ask('one');
  await window.ask('other', { after: '0' });
  expect((await window.finish({ type: 'carry' })).type).toBe('done');
  expect((await window.entries()).at(-1).type).toBe('branch_summary');
  expect(window.log.prompts.at(-1)).toContain('Reply to one');
  expect(existsSync(window.log.of('start').at(-1).cwd)).toBe(false);
});

test('idle processes end: after a while, beyond three, and with their folder', async () => {
  const brief = openWindow({ timeouts: { idleMs: 1 } });
  await brief.ask('one');
  await patiently(() => expect(brief.log.running).toEqual([]));

  const window = openWindow();
  for (let index = 0; index < 5; index++) await window.ask('one', index > 0 ? { after: '0' } : {});
  await patiently(() =>
    expect(window.log.running).toEqual(
      window.log
        .of('start')
        .slice(-3)
        .map(({ pid }) => pid),
    ),
  );
  await window.programs.release('/elsewhere');
  expect(window.log.running).toHaveLength(3);
  await window.programs.release(window.workspace);
  expect(window.log.running).toEqual([]);
});

test('in whatever order updates come, all text is kept, and each call stands once, before its one result', async () => {
  const text = fc.constantFrom('a', 'b ', '\n', '🌳').map((text) => ({
    sessionUpdate: 'agent_message_chunk',
    content: { type: 'text', text },
  }));
  const call = fc.record(
    {
      sessionUpdate: fc.constantFrom('tool_call', 'tool_call_update'),
      toolCallId: fc.constantFrom('x', 'y', 'z'),
      title: fc.constant('Do'),
      status: fc.constantFrom('pending', 'in_progress', 'completed', 'failed'),
      rawInput: fc.constantFrom({}, { path: 'a' }, 'text', null),
    },
    { requiredKeys: ['sessionUpdate', 'toolCallId', 'title'] },
  );
  const window = openWindow();
  const property = fc.asyncProperty(fc.array(fc.oneof(text, call), { maxLength: 12 }), async (updates) => {
    await window.ask(`replay ${JSON.stringify(updates)}`);
    const [, ...entries] = await window.session.read(nodesOf(window.session.tree.leaf.turn));
    const replies = entries.filter(({ type }) => type === 'reply');
    expect(replies.map(({ body }) => body.text).join('')).toBe(
      updates.map((it) => it.content?.text ?? '').join(''),
    );
    const steps = entries.flatMap(({ body }) =>
      body.callId ? `result ${body.callId}` : (body.toolCalls ?? []).map(({ id }) => `call ${id}`),
    );
    for (const id of 'xyz') {
      const own = updates.filter(({ toolCallId }) => toolCallId === id);
      const hasEnded = own.some(({ status }) => status === 'completed' || status === 'failed');
      expect(steps.filter((step) => step.endsWith(id))).toEqual(
        [own.length > 0 && `call ${id}`, hasEnded && `result ${id}`].filter(Boolean),
      );
    }
  });
  await fc.assert(property, { numRuns: 25 });
});

// Rule: a prompt continues what the user sees marked Current, unless they chose otherwise.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importedSessionId } from '../../../src/ingest/import/ids';
import { anotherWindow, lines, scratchFolder } from '../../support/sessions';
import { openWindow, redrawn, startModel, TestChat } from './window';

/** A pi session that another program writes to. */
function growingFile() {
  const path = join(scratchFolder(), 'pi.jsonl');
  const timestamp = new Date().toISOString();
  writeFileSync(path, lines({ type: 'session', version: 3, id: 'grows', timestamp, cwd: '/garden' }));
  let count = 0;
  const add = (message) =>
    appendFileSync(
      path,
      lines({
        type: 'message',
        id: `e${count}`,
        parentId: count++ === 0 ? null : `e${count - 2}`,
        timestamp,
        message,
      }),
    );
  const say = (role, text) => add({ role, content: [{ type: 'text', text }], stopReason: 'stop' });
  const turn = (text) => [say('user', text), say('assistant', `Answer to ${text}`)];
  return { add, say, turn, follow: { type: 'follow', sessionId: importedSessionId('pi', 'grows'), path } };
}

test.each([[{ type: 'cancel' }], [{ type: 'pin', pinned: true }], [{ type: 'label', label: 'seen' }]])(
  'a followed session that grows after a $type goes on from its newest turn',
  async (command) => {
    const [file, chat] = [growingFile(), new TestChat(await openWindow())];
    file.turn('alpha');
    await chat.run(file.follow);
    await chat.window.run(command);
    file.turn('beta');
    expect(await chat.ask('gamma')).toEqual(['alpha', 'beta', 'gamma']);
  },
);

test('a turn that its own agent is still answering shows as running, and stays one turn', async () => {
  const [file, window] = [growingFile(), await openWindow()];
  file.say('user', 'alpha');
  file.add({
    role: 'assistant',
    content: [{ type: 'toolCall', id: 'c', name: 'read', arguments: {} }],
    stopReason: 'toolUse',
  });
  await window.run(file.follow);
  await window.ask('meanwhile');
  const [theirs, ours] = window.session.tree.turns;
  expect(window.session.runningTurnIds).toEqual([theirs.id]);

  file.add({ role: 'toolResult', toolCallId: 'c', content: [{ type: 'text', text: 'read' }] });
  file.say('assistant', 'done');
  await window.reopen();
  const { tree, runningTurnIds } = window.session;
  expect([tree.turns, tree.leaf.turn, theirs.last.head.preview, runningTurnIds]).toEqual([
    [theirs, ours],
    ours,
    'done',
    [],
  ]);
});

const STEPS = [
  'box',
  'chat',
  'chat',
  'retry',
  'branch',
  'rewind',
  'fork',
  'label',
  'refused',
  'redraw',
  'reload',
  'cut off',
  'take over',
  'grow',
];

test('through moves, reloads, take-overs and growth, the model gets the path to Current', async () => {
  const model = await startModel();
  const steps = fc.array(fc.record({ type: fc.constantFrom(...STEPS), pick: fc.nat() }), {
    minLength: 10,
    maxLength: 18,
  });
  await fc.assert(
    fc.asyncProperty(steps, async (steps) => {
      const file = growingFile();
      let window = await openWindow({ model });
      let chat = new TestChat(window);
      let isRedrawn = false;
      file.turn('first');
      await chat.run(file.follow);
      // What the user expects, worked out apart from Coppice.
      let path = ['first'];
      let theirs = ['first'];
      let isInFollowed = true;

      const reload = async () => {
        window = await window.reload();
        chat = isRedrawn ? new TestChat(window) : Object.assign(chat, { window });
      };
      for (const [index, { type, pick }] of [...steps, { type: 'chat', pick: 0 }].entries()) {
        const text = `prompt ${index}`;
        const kept = 1 + (pick % path.length);
        const surface = pick % 2 === 0 ? window : chat;
        if (type === 'box' || type === 'chat') {
          expect(await (type === 'box' ? window : chat).ask(text)).toEqual((path = [...path, text]));
        } else if (type === 'retry') {
          await window.finish({ type: 'retry', turn: String(kept) });
          expect(model.lastRequest.prompts).toEqual((path = path.slice(0, kept)));
          isInFollowed = false;
        } else if (type === 'branch' || type === 'fork') {
          await surface.run({ type, turn: String(kept) });
          path = path.slice(0, kept);
          if (type === 'fork') isInFollowed = false;
        } else if (type === 'rewind' && kept < path.length) {
          const command = { type, by: String(path.length - kept) };
          await surface.run(command);
          await surface.run(command);
          path = path.slice(0, kept);
        } else if (type === 'label') await surface.run({ type, label: text });
        else if (type === 'refused') await surface.run({ type: 'branch', turn: '99' });
        else if (type === 'redraw') [chat, isRedrawn] = [redrawn(window), true];
        else if (type === 'reload') await reload();
        else if (type === 'cut off') {
          await window.stream(text, (command, origin) => chat.begin(command, origin));
          chat.unanswered = pick % 2 === 0 ? [...chat.unanswered, text] : chat.unanswered;
          path = [...path, text];
          await reload();
        } else if (type === 'take over' && window.session.access.type === 'writer') {
          const other = await openWindow({ store: anotherWindow(window.store), model });
          await window.session.release();
          await other.run({ type: 'resume', target: window.session.id });
          expect(await other.ask(text)).toEqual((path = [...path, text]));
          await expect(chat.ask('refused')).rejects.toThrow('is held by');
          await other.close();
          await window.run({ type: 'takeOver' });
        } else if (type === 'grow') {
          file.turn(text);
          const isAtTheirTip = isInFollowed && path.join() === theirs.join();
          theirs = [...theirs, text];
          if (isAtTheirTip) path = theirs;
        }
      }
      await window.close();
    }),
    { numRuns: 40 },
  );
});

test('an export to no known format leaves a followed session unimported', async () => {
  const [window, file] = [await openWindow(), growingFile()];
  file.turn('alpha');
  await window.run(file.follow);
  const { message } = await window.run({ type: 'export', format: 'pdf' });
  expect(message).toContain('“pdf” is no export format');
  expect(window.store.has(file.follow.sessionId)).toBe(false);
});

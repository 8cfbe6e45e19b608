import { expect, test } from 'vitest';
import { contributes } from '../../../package.json';
import { parseSlash, SLASH_COMMANDS } from '../../../src/api/slash';
import { DECLARED, parseCommand } from '../../../src/api/commands';

test('the manifest has the slash and palette commands of the table', () => {
  expect(contributes.chatParticipants[0].commands).toEqual(
    SLASH_COMMANDS.map(({ name, description }) => ({ name, description })),
  );
  const declared = DECLARED.flatMap(([name, { palette }]) =>
    palette ? [[`coppice.${palette.id ?? name}`, palette.title]] : [],
  );
  const contributed = contributes.commands.filter(
    ({ command }) => !/^coppice\.(sessions\.|changes\.|comments\.|reopenChat)/.test(command),
  );
  expect(Object.fromEntries(contributed.map(({ command, title }) => [command, title]))).toEqual(
    Object.fromEntries(declared),
  );
});

test.each([
  ['/rewind 2', { type: 'rewind', by: '2' }],
  ['/Branch  the good one ', { type: 'branch', turn: 'the good one' }],
  ['/fork', { type: 'fork' }],
  ['/usr/bin is missing', undefined],
  [' /rewind is a command', undefined],
  ['/* a comment */', undefined],
])('%j is read as %j', (text, command) => expect(parseSlash(text)).toEqual(command));

test.each(['/rewnd 1', '/delete x', '/approve'])('%s is no command, and no prompt', (text) => {
  expect(() => parseSlash(text)).toThrow('There is no command');
});

test('a command from outside has to fit its declaration', () => {
  expect(parseCommand({ type: 'pin', pinned: true, more: 1 })).toEqual({ type: 'pin', pinned: true });
  for (const value of [{ type: 'pin', pinned: 'yes' }, { type: 'confirm' }, { type: 'constructor' }, null])
    expect(parseCommand(value)).toBeUndefined();
});

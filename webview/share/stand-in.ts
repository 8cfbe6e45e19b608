// Takes the editor's place, and answers from the snapshot. It has to be there before `state/host.ts` loads.
import type { Answers, HostMessage, Question, ViewMessage } from '../../src/api/page/protocol';
import { searchSnapshot } from './search';
import { snapshot, useDiffs } from './snapshot';

function answerTo(question: Question): Answers[Question['type']] | undefined {
  switch (question.type) {
    case 'part': {
      const { turnId, nextId, part } = question;
      return (snapshot.parts[`${turnId} ${nextId}`] ?? snapshot.parts[turnId])?.[part];
    }
    case 'files':
      return question.left ? undefined : snapshot.parts[question.right]?.at(-1)?.changes;
    case 'call':
      return snapshot.calls[`${question.entryId} ${question.index}`];
    case 'image':
      return snapshot.images[question.blob];
    case 'search':
      return searchSnapshot(snapshot, question.query);
    case 'isFile':
      return false;
    default:
      return undefined;
  }
}

function tell(message: HostMessage): void {
  queueMicrotask(() => window.dispatchEvent(new MessageEvent('message', { data: JSON.stringify(message) })));
}

function postMessage(message: ViewMessage): void {
  if (message.type === 'ready') tell({ type: 'open', ...snapshot.opening });
  if (message.type === 'ask') {
    const { serial, question } = message;
    const value = answerTo(question);
    tell(
      value === undefined
        ? { type: 'refusal', serial, message: 'This shared copy does not hold that.' }
        : { type: 'answer', serial, value },
    );
  }
  if (message.type === 'command' && message.command.type === 'diff') {
    const { turn = '', path } = message.command;
    useDiffs.setState({ shown: snapshot.diffs[turn]?.filter((it) => it.path === (path ?? it.path)) ?? null });
  }
}

document.title = snapshot.opening.session.title;
Object.assign(window, {
  acquireVsCodeApi: () => ({ postMessage, getState: () => undefined, setState: () => undefined }),
});

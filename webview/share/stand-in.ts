// Takes the editor's place, and answers from the page's data. It has to be there before `state/host.ts` loads.
import type { Answers, HostMessage, Question, ViewMessage } from '../../src/api/page/protocol';
import { searchPage } from './search';
import { shared, useDiffs } from './shared-page';

function answerTo(question: Question): Answers[Question['type']] | undefined {
  switch (question.type) {
    case 'part': {
      const { turnId, nextId, part } = question;
      return (shared.parts[`${turnId} ${nextId}`] ?? shared.parts[turnId])?.[part];
    }
    case 'files':
      return question.left ? undefined : shared.parts[question.right]?.at(-1)?.changes;
    case 'call':
      return shared.calls[`${question.entryId} ${question.index}`];
    case 'image':
      return shared.images[question.blob];
    case 'search':
      return searchPage(shared, question.query);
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
  if (message.type === 'ready') tell({ type: 'open', ...shared.opening });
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
    useDiffs.setState({ shown: shared.diffs[turn]?.filter((it) => it.path === (path ?? it.path)) ?? null });
  }
}

document.title = shared.opening.session.title;
Object.assign(window, {
  acquireVsCodeApi: () => ({ postMessage, getState: () => undefined, setState: () => undefined }),
});

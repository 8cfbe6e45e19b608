// How a transcript shows that an agent looked something up in Coppice. Such an answer is only an echo of other turns.

export const RECALL_MARK = '[Coppice quotes earlier sessions below.';

export const isRecallAnswer = (text: string): boolean => text.slice(0, 500).includes(RECALL_MARK);

export const isRecallCall = (name: string): boolean =>
  /coppice(__|[./]|_history_)(search|read|blame)$/.test(name);

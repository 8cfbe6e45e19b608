// What is being typed at the caret, where the prompt box can finish it.

export interface Completable {
  kind: 'command' | 'mention';
  query: string;
  /** The stretch that a choice replaces, its `/` or `@` included. */
  from: number;
  to: number;
}

export function completableAt(text: string, caret: number): Completable | undefined {
  const before = text.slice(0, caret);
  const to = caret + (/^\S*/.exec(text.slice(caret))?.[0].length ?? 0);
  const command = /^\/([\w:$-]*)$/.exec(before)?.[1];
  if (command !== undefined) return { kind: 'command', query: command, from: 0, to };
  const name = /(?<=^|\s)@([^\s@]*)$/.exec(before.slice(-300))?.[1];
  return name === undefined ? undefined : { kind: 'mention', query: name, from: caret - name.length - 1, to };
}

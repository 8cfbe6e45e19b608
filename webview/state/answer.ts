import { useEffect, useState } from 'react';
import type { Answers, Question } from '../../src/api/page/protocol';
import { ask } from './store';

export interface Pending<Value> {
  value?: Value;
  error?: string;
}

/** The host's answer. When `revision` changes it is asked again, and the old answer stays meanwhile. */
export function useAnswer<Asked extends Question>(
  question: Asked | undefined,
  revision?: unknown,
): Pending<Answers[Asked['type']]> {
  const [answer, setAnswer] = useState<Pending<Answers[Asked['type']]> & { key?: string }>({});
  const key = JSON.stringify(question);
  useEffect(() => {
    if (!question) return undefined;
    let isWanted = true;
    ask(question).then(
      (value) => isWanted && setAnswer({ key, value }),
      (error: Error) => isWanted && setAnswer({ key, error: error.message }),
    );
    return () => void (isWanted = false);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `key` is the question, by value
  }, [key, revision]);
  return answer.key === key ? answer : {};
}

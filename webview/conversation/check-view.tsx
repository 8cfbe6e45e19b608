import type { ReactElement } from 'react';
import type { CheckResult } from '../../src/api/page/views';
import { lasting, VERDICTS } from '../core/words';
import { Disclosure } from '../ui/disclosure';
import { CodeBlock } from './code-block';
import { Title } from './title';

/** What a command made of a turn's files. */
export function CheckView({ check, turnId }: { check: CheckResult; turnId: string }): ReactElement {
  const { verdict, command, ending, duration, output } = check;
  const { icon, text } = VERDICTS[verdict];
  return (
    <Disclosure
      id={`check ${turnId}`}
      className="check"
      summary={<Title icon={icon} name={text} detail={command} />}
    >
      <CodeBlock code={`$ ${command}\n${output}`.trimEnd()} />
      <p className="quiet">
        {ending} {duration >= 500 && `It took ${lasting(duration)}.`}
      </p>
    </Disclosure>
  );
}

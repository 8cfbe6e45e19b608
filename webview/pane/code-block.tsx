import { lazy, type ReactElement, Suspense, useState } from 'react';
import { complain } from '../state/store';
import { IconButton } from '../ui/icon';

const Highlighted = lazy(async () => ({ default: (await import('./highlighted')).Highlighted }));

export function CodeBlock({ code, language }: { code: string; language?: string }): ReactElement {
  const [isCopied, setCopied] = useState(false);
  const copy = (): void => void navigator.clipboard.writeText(code).then(() => setCopied(true), complain);
  return (
    <div className="code-block" onPointerLeave={() => setCopied(false)}>
      <pre tabIndex={0}>
        <Suspense fallback={code}>
          {language ? <Highlighted code={code} language={language} /> : code}
        </Suspense>
      </pre>
      <IconButton icon={isCopied ? 'check' : 'copy'} name={isCopied ? 'Copied' : 'Copy'} onClick={copy} />
    </div>
  );
}

// What a session can be shared as.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asMarkdown } from '../../../features/share/markdown';
import type { Render, Rendered } from '../../../features/share/share';
import { collectPage } from './collect';

export interface ShareFormat {
  ending: string;
  /** It can hold every branch. */
  holdsTree: boolean;
  render: Render;
}

/** `dist` is the folder of the build. */
export function shareFormat(name: 'html' | 'markdown', dist: string): ShareFormat {
  if (name === 'markdown') return { ending: 'md', holdsTree: false, render: asMarkdown };
  return {
    ending: 'html',
    holdsTree: true,
    async render(copy, standIn): Promise<Rendered> {
      const { shared, notes } = await collectPage(copy, standIn);
      const asset = (ending: string): Promise<string> =>
        readFile(join(dist, 'share', `page.${ending}`), 'utf8');
      return { text: pageOf(JSON.stringify(shared), await asset('js'), await asset('css')), notes };
    },
  };
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The browser runs the one script that has this hash, and fetches nothing. The conversation is only ever data. */
function pageOf(json: string, code: string, style: string): string {
  // In a script, this would change how the browser looks for the script's end.
  const script = code.replaceAll('<!--', '\\x3c!--');
  const policy = [
    `default-src 'none'`,
    `script-src ${hashOf(script)}`,
    // The toolkit adds an empty style element.
    `style-src ${hashOf(style)} ${hashOf('')}`,
    'font-src data:',
    'img-src data:',
    `base-uri 'none'`,
    `form-action 'none'`,
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coppice</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This conversation needs JavaScript to be drawn. It loads nothing.</noscript>
<script type="application/json" id="shared">${json.replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

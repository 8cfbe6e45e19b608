import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const STYLES = join(import.meta.dirname, '../../../webview/styles');

test.each(readdirSync(STYLES))('%s has no colour of its own', (name) => {
  const css = readFileSync(join(STYLES, name), 'utf8');
  expect(css.match(/#[\da-f]{3,8}\b|\b(rgb|hsl|oklch)a?\(|[ ,](white|black|gr[ae]y)[ ;,)]/gi)).toBeNull();
});

test("a shared page defines each of the editor's variables that has no fallback", () => {
  const files = [...readdirSync(STYLES), '../share/share.css', '../share/theme.css'];
  const css = files.map((name) => readFileSync(join(STYLES, name), 'utf8')).join('');
  const used = [...css.matchAll(/var\((--vscode-[\w-]+)\)/g)].map(([, name]) => name);
  expect(used).toContain('--vscode-testing-iconPassed');
  expect(used.filter((name) => !css.includes(`${name}:`))).toEqual([]);
});

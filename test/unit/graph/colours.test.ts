import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const STYLES = join(import.meta.dirname, '../../../webview/styles');

test.each(readdirSync(STYLES))('%s has no colour of its own', (name) => {
  const css = readFileSync(join(STYLES, name), 'utf8');
  expect(css.match(/#[\da-f]{3,8}\b|\b(rgb|hsl|oklch)a?\(|[ ,](white|black|gr[ae]y)[ ;,)]/gi)).toBeNull();
});

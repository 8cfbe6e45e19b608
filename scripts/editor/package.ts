import { join } from 'node:path';
import { ROOT, run } from './programs';

/** The extension under test. COPPICE_VSIX names one that is already packaged. */
export const VSIX = process.env.COPPICE_VSIX ?? join(ROOT, 'coppice.vsix');

/** This builds `dist/` too. */
export async function packageExtension(): Promise<string> {
  if (!process.env.COPPICE_VSIX) {
    await run('npm', ['run', '--silent', 'package'], { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
  }
  return VSIX;
}

import { CoppiceError } from '../tree/errors';

export const GIT_FOLDERS = ['**/.git', '**/.git/**'];
/** What is passed over even where no `.gitignore` names it. */
export const NEVER_LISTED = [...GIT_FOLDERS, '**/node_modules/**'];

/** Two dots may lead out from within braces too. Three, as in `[...slug]`, are a name. */
const LEADS_OUT = /^([\\/]|[a-z]:)|(?<!\.)\.\.(?!\.)/i;

export function requireInside(glob: string): void {
  if (LEADS_OUT.test(glob)) throw new CoppiceError(`${glob} is outside the workspace.`);
}

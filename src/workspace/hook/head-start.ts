// The agent waits for the hook, so its launcher has git look at the folder while Node starts. Both ends are here.
import { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { decodePaths } from '../byte-paths';
import { FOREIGN_VARIABLES } from '../git/run';
import { STATUS } from '../git/status';
import { real } from '../paths';
import type { HeadStart } from './events';
import { RECORDED_ALREADY } from './respond';

const FLAG = '--head-start';
const DESCRIPTOR = 3;
/** Git ends each of its records in a NUL and has no empty one, so the second is the launcher's. */
const SUCCEEDED = '\0\0';

/** Shell code that runs a command with git's output on a descriptor of its own. It does not wait for git. */
export const withHeadStart = (command: string): string => `unset ${FOREIGN_VARIABLES.join(' ')}
cd "\${CLAUDE_PROJECT_DIR:-.}"
look() {
  [ -e .git ] || set -- -- .
  [ -z "$${RECORDED_ALREADY}" ] && git --no-optional-locks ${STATUS.join(' ')} "$@" && printf '\\0'
}
exec 4<&0
(look </dev/null 2>/dev/null 4<&- &) | ${command} ${FLAG} ${DESCRIPTOR}<&0 <&4`;

export const headStart: HeadStart = (folder) => {
  if (!process.argv.includes(FLAG) || folder !== real('.')) return undefined;
  return buffer(new Socket({ fd: DESCRIPTOR, writable: false }))
    .then(decodePaths)
    .then((output) => (output.endsWith(SUCCEEDED) ? output : undefined));
};

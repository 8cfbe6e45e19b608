import type { Finder } from '../finder';
import { openSource } from '../source-file';
import { describeSession } from './reader';

export const fxFinder: Finder = {
  async describe(path) {
    const session = await describeSession(await openSource(path));
    return session
      ? [{ id: session.id, title: session.title ?? session.prompt, workspace: session.workspace }]
      : [];
  },
};

import type { Finder } from '../finder';
import { firstRecords } from '../source-file';
import { workspaceOf } from './folders';
import { sessionIdOf, stepsIn } from './reader';

export const cursorFinder: Finder = {
  async describe(path) {
    const records = await firstRecords(path);
    const prompt = records.flatMap(stepsIn).find((step) => step.type === 'prompt');
    return prompt
      ? [{ id: sessionIdOf(path, records), title: prompt.text, workspace: await workspaceOf(path) }]
      : [];
  },
};

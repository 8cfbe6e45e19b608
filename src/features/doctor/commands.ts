import * as z from 'zod';
import { storeCommand } from '../../engine/command';

export const checkStore = storeCommand({
  input: { repair: z.boolean().optional() },
  async run({ engine, caller }, { repair = false }) {
    const { checkSessions } = await import('./doctor');
    return checkSessions(engine.store, repair, {
      ...caller.progress,
      surroundings: engine.host.surroundings(),
    });
  },
});

export const shrinkStore = storeCommand({
  input: {},
  run: async ({ engine, caller }) => (await import('./shrink')).shrink(engine.store, caller.progress),
});

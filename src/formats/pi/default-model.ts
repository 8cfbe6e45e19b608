import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../tree/json';
import type { Surroundings } from '../reader';
import { piHome } from './folders';

const settings = z.object({ defaultProvider: z.string(), defaultModel: z.string() });

/** The model that pi starts a session with. Without one, pi picks for itself and warns that it did. */
export async function defaultModel(
  surroundings: Surroundings,
): Promise<{ provider: string; modelId: string } | undefined> {
  const bytes = await readFile(join(piHome(surroundings), 'settings.json')).catch(() => undefined);
  const chosen = settings.safeParse(parseJson(new TextDecoder().decode(bytes))).data;
  return chosen && { provider: chosen.defaultProvider, modelId: chosen.defaultModel };
}

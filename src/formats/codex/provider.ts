import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { causeOf, CoppiceError, ifMissing } from '../../tree/errors';
import { maybe, maybeText } from '../common/schemas';

const choice = z.object({ model_provider: maybeText });
const settings = choice.extend({ profile: maybeText, profiles: maybe(z.record(z.string(), choice)) });

/** Codex lists and resumes only threads of the provider that the user has set up. */
export async function configuredProvider(home: string): Promise<string> {
  const path = join(home, 'config.toml');
  try {
    const text = await readFile(path).catch(ifMissing);
    const {
      model_provider: provider,
      profile = '',
      profiles,
    } = settings.parse(parse(new TextDecoder().decode(text), { integersAsBigInt: 'asNeeded' }));
    return profiles?.[profile]?.model_provider ?? provider ?? 'openai';
  } catch (error) {
    // The parser goes on to quote the file, which can hold keys.
    throw new CoppiceError(`Cannot read Codex's settings in ${path}: ${causeOf(error).split('\n')[0]}.`);
  }
}

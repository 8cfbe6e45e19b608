import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';

const amount = z.string().regex(/^\d+$/).transform(Number);

const row = z.object({
  file: z.string(),
  prompts_in_file: amount,
  prompts_on_active_path: amount,
  tool_calls: amount,
  first_prompt_60_json: z.string().transform((json) => z.string().parse(JSON.parse(json))),
  /** Such as `slash_commands=1 conversations=85`. */
  other_counts: z.string().default(''),
});
export type Expected = z.infer<typeof row>;

export async function readExpected(folder: string): Promise<Expected[]> {
  const text = new TextDecoder().decode(await readFile(join(folder, 'EXPECTED.tsv')));
  const [names = [], ...rows] = text
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .map((line) => line.split('\t'));
  return rows.map((cells) =>
    row.parse(Object.fromEntries(names.map((name, column) => [name, cells[column]]))),
  );
}

/** Slash commands and queued prompts are counted apart, and may be shown as turns or not. */
export function optionalTurns({ other_counts }: Expected): number {
  const counts = other_counts.matchAll(/\b(?:slash_commands|queued\w*)=(\d+)/g);
  return [...counts].reduce((sum, match) => sum + Number(match[1]), 0);
}

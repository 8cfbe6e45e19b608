// The hook as a process. What it prints reaches the model, and a failure would stop the prompt.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Home } from '../../store/home';
import { causeOf } from '../../tree/errors';
import { parseJson } from '../../tree/json';
import { type HeadStart, takeEvent } from './events';

/** Set for an agent that Coppice starts, whose turns it records itself. */
export const RECORDED_ALREADY = 'COPPICE_RECORDING';
export const MOST_SECONDS = 10;

/** Ends the process, with 0, whatever happens. */
export async function respond(home: Home, headStart?: HeadStart): Promise<never> {
  const giveUp = (error: unknown): never => {
    try {
      mkdirSync(home.hook, { recursive: true, mode: 0o700 });
      writeFileSync(join(home.hook, 'last-failure.txt'), `${new Date().toISOString()} ${causeOf(error)}\n`);
    } catch {
      // There is nobody else to tell.
    }
    process.exit(0);
  };
  process.on('uncaughtException', giveUp);
  setTimeout(giveUp, MOST_SECONDS * 1000, `it took over ${MOST_SECONDS} seconds`);
  const input = await text(process.stdin).catch(giveUp);
  const notice =
    !process.env[RECORDED_ALREADY] &&
    (await takeEvent(home, parseJson(input.trim()), headStart).catch(giveUp));
  if (notice) await new Promise((resolve) => process.stdout.write(notice, resolve));
  process.exit(0);
}

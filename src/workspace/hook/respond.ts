// The hook as a process. What it prints would reach the model, and a failure would stop the prompt.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Home } from '../../store/home';
import { causeOf } from '../../tree/errors';
import { parseObject } from '../../tree/json';
import { repositoryAround } from '../capture/git';
import { Repository } from '../capture/repository';
import { real } from '../paths';
import { folderOf } from './folder';

/** Set for an agent that Coppice starts, whose turns it records itself. */
const RECORDED_ALREADY = 'COPPICE_RECORDING';
export const MOST_SECONDS = 10;

/** Ends the process, silently and with 0, whatever happens. */
export async function respond(home: Home): Promise<never> {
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
  if (!process.env[RECORDED_ALREADY]) await record(home, input).catch(giveUp);
  process.exit(0);
}

/** The agent waits for this, so git starts while the rest of the code loads. */
async function record(home: Home, input: string): Promise<void> {
  const event: { cwd?: unknown; agent_id?: unknown } = { ...parseObject(input.trim()) };
  const folder = typeof event.cwd === 'string' && !event.agent_id && real(folderOf(event.cwd));
  if (folder && repositoryAround(folder)) new Repository(folder).askAhead();
  const { takeEvent } = await import('./events');
  await takeEvent(home, event);
}

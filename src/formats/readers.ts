import { Pace, paced } from '../store/pace';
import { CoppiceError, NotASessionError } from '../tree/errors';
import { LIMITS } from '../tree/limits';
import { KNOWN_AGENTS } from './agents';
import { withUsageOnce } from './common/usage';
import { AGENT_FORMATS, formatOf } from './formats';
import { withoutFalsePrompt } from './hand-back/notes';
import type { ImportEvent, Reader, SourceFile } from './reader';
import { isDatabase } from './source/database';
import { openSource, SAMPLE_BYTES, type SourceOptions } from './source-file';
import { withTurns } from './turnless';

/** A first record that holds an image can hide its telling fields from the usual sample. */
const LOOKS = [SAMPLE_BYTES, 16 * 1024 * 1024, LIMITS.lineBytes + 16 * 1024 * 1024];

export interface ForeignOptions extends Omit<SourceOptions, 'onWarning'> {
  /** Spares reading the other sessions of a database. */
  isWanted?: (agent: string, id: string) => boolean;
  /** Whose file it is, where a finder has said so. That spares a look at its content. */
  agent?: string;
}

/** Tells a file's format by its content. Nothing more is read until the events are asked for. */
export async function openForeign(
  path: string,
  options: ForeignOptions = {},
): Promise<{ reader: Reader; events: AsyncIterable<ImportEvent> }> {
  const { name = path, signal, agent, isWanted = () => true } = options;
  const keeper = (await isDatabase(path)) && AGENT_FORMATS.find((format) => format.readDatabase);
  if (keeper && keeper.readDatabase) {
    const events = keeper.readDatabase(path, (id) => isWanted(keeper.agent, id));
    return { reader: keeper, events: withTurns(withUsageOnce(paced(events, signal)), keeper, name) };
  }
  const warnings = new Set<string>();
  const file = await openSource(path, { ...options, onWarning: (message) => warnings.add(message) });
  const reader = (agent && formatOf(agent)) || (await readerFor(file));
  const events = settled(reader.read(file), warnings, signal);
  return { reader, events: withTurns(events, reader, name) };
}

/** The events from an entry on, where `options.from` is its line. See `Reader.readOn`. */
export async function* readForeignOn(
  path: string,
  reader: Reader,
  { state, isHandBack }: { state: unknown; isHandBack: boolean },
  options: ForeignOptions,
): AsyncGenerator<ImportEvent> {
  const warnings = new Set<string>();
  const file = await openSource(path, { ...options, onWarning: (message) => warnings.add(message) });
  if (reader.readOn) yield* settled(reader.readOn(file, state), warnings, options.signal, isHandBack);
}

function settled(
  read: AsyncIterable<ImportEvent>,
  warnings: Set<string>,
  signal: AbortSignal | undefined,
  isHandBack = false,
): AsyncIterable<ImportEvent> {
  async function* events(): AsyncGenerator<ImportEvent> {
    const pace = new Pace(signal);
    for await (const event of read) {
      if (pace.isDue) await pace.pause();
      if (event.type === 'conversation') isHandBack = event.origin !== undefined;
      yield isHandBack ? withoutFalsePrompt(event) : event;
    }
    for (const message of warnings) yield { type: 'warning', message };
  }
  return withUsageOnce(events());
}

async function readerFor(file: SourceFile): Promise<Reader> {
  let damage: string | undefined;
  for (const bytes of LOOKS) {
    const sample = await file.sample(bytes);
    const reader = AGENT_FORMATS.find((candidate) => candidate.recognises(sample));
    if (reader) return reader;
    damage = sample.damage;
    if (bytes > SAMPLE_BYTES && !sample.endsInLongLine) break;
  }
  const names = KNOWN_AGENTS.map(({ name }) => name).join(', ');
  const known = `Coppice reads its own exports and those of ${names}.`;
  throw new (damage ? CoppiceError : NotASessionError)(`${file.name} is not a session. ${damage ?? known}`);
}

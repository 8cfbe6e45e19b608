// Imported ids follow from the source's, so importing again finds what is already there.
import { hash } from 'node:crypto';
import { idFrom } from '../../tree/ids';

// By way of a string, as a buffer with memory of its own costs more than the hash.
const derive = (length: number, ...parts: string[]): string =>
  idFrom(Buffer.from(hash('sha256', parts.join('\0'), 'binary').slice(0, length), 'binary'));

export const importedSessionId = (agent: string, id: string): string => derive(8, agent, id);

export const importedEntryId = (...parts: string[]): string => derive(10, ...parts);

/** For an entry that no record stands behind. */
export const uniqueEntryId = (): string => importedEntryId(crypto.randomUUID());

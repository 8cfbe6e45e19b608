// Where the store keeps what it knows of other agents' files.
import { join } from 'node:path';
import type { Home } from '../../store/home';
import { sessionId } from '../../tree/entries';

export const notesFolder = (home: Home, id: string): string =>
  join(home.sources, 'notes', sessionId.parse(id));

/** Holds a file for each session of an agent's that a run used, since one that the agent began has no mark. */
export const ownersFolder = (home: Home): string => join(home.sources, 'owners');

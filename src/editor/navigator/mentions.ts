// Sessions and turns after an `@` in the prompt box.
import fuzzysort from 'fuzzysort';
import type { Answers } from '../../api/page/protocol';
import { quoteOf } from '../../api/recall/quote';
import { openSession } from '../../ingest/open';
import { StoredBlobs } from '../../store/blobs';
import type { Attachment } from '../../tree/entries';
import { previewOfTurn } from '../../tree/summary';
import { inProjectOf } from '../../workspace/projects';
import { storeAttachment, textContent } from '../attachments';
import { SessionDirectory } from '../sessions-view/directory';
import { ageOf } from '../sessions-view/item';
import type { Window } from '../window/window';

const MOST_OF_EACH = 4;
const LOOSEST = 0.5;
const WAIT_MS = 200;

/** The turns of the session that is open, by number or prompt, and this project's other sessions by title. */
export async function findTurns(window: Window, query: string): Promise<Answers['findTurns']> {
  const [{ session }, { store, host }] = [window.current, window.engine];
  const options = { limit: MOST_OF_EACH, threshold: LOOSEST, key: 'name' };
  const turns = (session?.tree.turns.slice(-1000) ?? [])
    .filter(({ prompt }) => prompt)
    .map((turn) => ({
      sessionId: session?.id ?? '',
      turnId: turn.id,
      name: `turn ${turn.number}: ${previewOfTurn(turn)}`,
      detail: 'this session',
    }));
  const isHere = inProjectOf(store.home, host.workspace === null ? [] : [host.workspace]);
  const sessions = (await new SessionDirectory(window).sessions(WAIT_MS))
    .filter((it) => it.id !== session?.id && isHere(it))
    .map(({ id, title, updatedAt }) => ({
      sessionId: id,
      name: title,
      detail: `session, ${ageOf(updatedAt)}`,
    }));
  return [turns, sessions].flatMap((all) =>
    fuzzysort.go<Answers['findTurns'][number]>(query, all, options).map(({ obj }) => obj),
  );
}

export async function attachTurn(
  { engine: { store, host } }: Window,
  { sessionId, turnId }: { sessionId: string; turnId?: string },
): Promise<Attachment> {
  const session = await openSession(store, host.surroundings(), sessionId);
  const { name, text } = await quoteOf(host, session, turnId).finally(() => store.close(session));
  return storeAttachment(new StoredBlobs(store.home), textContent(name, text));
}

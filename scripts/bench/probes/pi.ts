// pi's SessionManager, called as pi calls it. Loading its code is not timed.
import { pathToFileURL } from 'node:url';
import { messages, MODEL, type Outline, START } from '../conversation';
import { costOf } from './meter';

interface Manager {
  appendMessage(message: object): string;
  appendCompaction(summary: string, firstKeptId: string | null, tokensBefore: number): string;
  branch(id: string): void;
  resetLeaf(): void;
  createBranchedSession(leafId: string | null): string;
  buildSessionContext(): { messages: unknown[] };
  getEntryCount(): number;
  getLeafId(): string | null;
  getSessionFile(): string;
}

interface Managers {
  create(cwd: string, folder: string): Manager;
  open(file: string, folder?: string): Manager;
  list(cwd: string, folder: string): Promise<unknown[]>;
}

const CWD = '/project';

async function load(): Promise<Managers> {
  const loaded = (await import(pathToFileURL(process.env.PI_MODULE ?? '').href)) as {
    SessionManager: Managers;
  };
  return loaded.SessionManager;
}

/** pi's own replies also carry their usage and cost. Leaving those out makes its files quicker to read. */
const messageOf = (role: string, text: string): object => ({
  role,
  content: [{ type: 'text', text }],
  ...(role === 'assistant' && { model: MODEL }),
  timestamp: START,
});

export const pi = {
  write: async (folder: string, outline: Outline) => {
    const manager = (await load()).create(CWD, folder);
    const ids: string[] = [];
    for (const { role, parent, text } of messages(outline)) {
      const parentId = ids[parent ?? -1];
      if (parentId) manager.branch(parentId);
      else manager.resetLeaf();
      ids.push(
        role === 'summary'
          ? manager.appendCompaction(text, manager.getLeafId(), 0)
          : manager.appendMessage(messageOf(role, text)),
      );
    }
    return manager.getSessionFile();
  },

  open: async (file: string) => {
    const managers = await load();
    return costOf(
      () => managers.open(file),
      (manager) => manager.getEntryCount(),
    );
  },

  context: async (file: string) => {
    const managers = await load();
    return costOf(
      () => {
        const manager = managers.open(file);
        return { manager, ...manager.buildSessionContext() };
      },
      ({ messages }) => messages.length,
    );
  },

  /** Timed from outside. */
  moveLeaf: async (file: string) => {
    const manager = (await load()).open(file);
    manager.branch(manager.getLeafId() ?? '');
    return true;
  },

  fork: async (file: string, into: string) => {
    const manager = (await load()).open(file, into);
    return costOf(
      () => manager.createBranchedSession(manager.getLeafId()),
      () => manager.getEntryCount(),
    );
  },

  list: async (folder: string) => {
    const managers = await load();
    return costOf(
      () => managers.list(CWD, folder),
      (sessions) => sessions.length,
    );
  },
};

import { endsMidTurn } from '../common/drafts';
import { listOf } from '../common/schemas';
import { type Finder, NO_SIDE_FILES } from '../finder';
import { firstRecords, lastRecords } from '../source-file';
import { draftOf, piHeader, piRecord } from './records';

const piRecords = listOf(piRecord);

export const piFinder: Finder = {
  async describe(path) {
    const start = await firstRecords(path);
    const header = piHeader.safeParse(start[0]).data;
    if (!header) return [];

    const records = piRecords.parse([...start, ...(await lastRecords(path))]);
    const name = records.findLast(({ type }) => type === 'session_info')?.name;
    const prompt = records.find(({ message }) => message?.role === 'user');
    const title = name || (prompt && draftOf(prompt).draft?.text);
    const isMidTurn = endsMidTurn(records.map((record) => draftOf(record).draft));
    return [{ id: header.id, title, workspace: header.cwd, isMidTurn, origin: header.coppice }];
  },

  sideFiles: NO_SIDE_FILES,
};

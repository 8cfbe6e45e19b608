import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { wireMessage } from '../../src/agents/builtin/endpoint/wire';
import { formatOf } from '../../src/formats/formats';
import { WRITERS } from '../../src/formats/writers';
import { contextAt } from '../../src/engine/model-context/path';
import { exportSession } from '../../src/engine/export/export';
import { importFile, type ImportReport } from '../../src/ingest/import/import';
import { SessionStore } from '../../src/sessions/session-store';
import type { Session } from '../../src/sessions/session';
import { Home } from '../../src/store/home';
import { causeOf } from '../../src/tree/errors';
import { contextFaults } from './context-faults';
import { optionalTurns, type Expected } from './expected';
import { growthFaults, piecesOf } from './growth';
import { invariantFaults } from './invariant';

const GROWTH_STEPS = 12;

/** Imports a sample into a scratch home, and says what is not as expected. */
export async function checkSample(folder: string, expected: Expected): Promise<string[]> {
  const scratch = await mkdtemp(join(tmpdir(), 'coppice-corpus-'));
  try {
    return await faultsOf(
      new SessionStore(new Home(scratch), 'the corpus check'),
      join(folder, expected.file),
      expected,
    );
  } catch (error) {
    return [causeOf(error)];
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function faultsOf(store: SessionStore, path: string, expected: Expected): Promise<string[]> {
  const reports = await importFile(store, path);
  const faults = [...countFaults(reports, expected), ...(await invariantFaults(store, path, reports))];
  const prompts: string[] = [];
  for (const { id } of reports) {
    await store.using(id, async (session) => {
      faults.push(
        ...session.warnings,
        ...(await turnFaults(session)),
        ...(await handBackFaults(store, session)),
      );
      const nodes = session.tree.allNodes().filter(({ head }) => head.type === 'prompt');
      for (const { body } of await session.read(nodes)) prompts.push(body.text.trim());
    });
  }

  const first = expected.first_prompt_60_json.trim();
  if (first && !prompts.slice(0, 1 + optionalTurns(expected)).some((prompt) => prompt.startsWith(first))) {
    faults.push(
      `first prompt: ${JSON.stringify(prompts[0]?.slice(0, 60))}, expected ${JSON.stringify(first)}`,
    );
  }

  const journals = async (): Promise<Buffer> =>
    Buffer.concat(await Promise.all(reports.map(({ id }) => readFile(store.home.journal(id)))));
  const before = await journals();
  await importFile(store, path);
  if (!before.equals(await journals())) faults.push('importing it again changed a journal');

  if (formatOf(reports[0]?.source ?? '')?.readOn && path.endsWith('.jsonl')) {
    const home = new Home(join(store.home.root, 'growing'));
    const pieces = piecesOf(await readFile(path), GROWTH_STEPS);
    faults.push(
      ...(await growthFaults(
        new SessionStore(home, store.holderName),
        join(home.root, basename(path)),
        pieces,
      )),
    );
  }
  return faults;
}

function countFaults(reports: ImportReport[], expected: Expected): string[] {
  const slack = optionalTurns(expected);
  const checks = [
    ['turns', expected.prompts_in_file, slack],
    ['turnsOnPath', expected.prompts_on_active_path, slack],
    ['toolCalls', expected.tool_calls, 0],
  ] as const;
  return checks.flatMap(([name, least, more]) => {
    const found = reports.reduce((sum, report) => sum + report[name], 0);
    return found >= least && found <= least + more ? [] : `${name}: ${found}, expected ${least}`;
  });
}

async function turnFaults(session: Session): Promise<string[]> {
  const faults: string[] = [];
  for (const turn of new Set(session.tree.allNodes().map((node) => node.turn))) {
    const context = (await contextAt(session, turn.last.head.id)).map(wireMessage);
    const found = turn.prompt && context.length === 0 ? ['it is empty'] : contextFaults(context);
    faults.push(...found.map((fault) => `context at turn ${turn.number} (${turn.id}): ${fault}`));
  }
  return faults;
}

/** A hand-back, read again, has as many prompts as its path. */
async function handBackFaults(store: SessionStore, session: Session): Promise<string[]> {
  const { leafId: at, leaf } = session.tree;
  const surroundings = { workspace: store.home.root, home: store.home.root, env: {} };
  const faults: string[] = [];
  for (const { agent: format } of leaf ? WRITERS : []) {
    const { path } = await exportSession(session, { format, at, surroundings });
    // In its own store it would join the session.
    const elsewhere = new SessionStore(new Home(join(store.home.root, 'elsewhere')), store.holderName);
    const turns = (await importFile(elsewhere, path))[0]?.turnsOnPath;
    if ((await importFile(store, path))[0]?.added !== 0)
      faults.push(`handed to ${format}: it joins with new turns`);
    if (turns !== leaf?.turn.number)
      faults.push(`handed to ${format}: ${turns} turns, expected ${leaf?.turn.number}`);
  }
  return faults;
}

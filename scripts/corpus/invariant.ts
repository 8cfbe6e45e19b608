// Each prompt, reply, call and result in a file is on the path, on a branch that the user made, or reported.
import type { ImportReport } from '../../src/ingest/import/import';
import type { SessionStore } from '../../src/sessions/session-store';
import type { Session } from '../../src/sessions/session';
import { previewOf } from '../../src/tree/text';
import { lineage } from '../../src/tree/turns';
import { saidIn } from './said';

/** In these the user can ask for another answer. Elsewhere a branch begins with something typed. */
const REGENERATES = new Set(['chatgpt', 'claude-ai', 'codewhale', 'pi']);
/** These warnings are about other files, and excuse nothing in this one. */
const ABOUT_OTHER_FILES = /(subagent|image|file kept)[^,]*/g;
const COMPARED_CHARACTERS = 40;

export async function invariantFaults(
  store: SessionStore,
  path: string,
  reports: ImportReport[],
): Promise<string[]> {
  const faults: string[] = [];
  const kept = { text: [] as string[], call: [] as string[], result: [] as string[] };
  for (const { id, source } of reports) {
    await store.using(id, async (session) => {
      faults.push(...falseBranches(session, source), ...(await strayResults(session)));
      for (const { body } of await session.read(session.tree.allNodes())) {
        const { text, error = '', attachments = [], toolCalls = [], callId = '' } = body;
        const attached = attachments.filter(({ mime }) => mime.startsWith('text/'));
        for (const { blob } of attached) kept.text.push((await session.blob(blob)).toString());
        kept.text.push(text, error, ...toolCalls.map((call) => call.arguments));
        kept.call.push(...toolCalls.map((call) => call.id));
        kept.result.push(callId);
      }
    });
  }

  const warnings = reports
    .flatMap((report) => report.warnings)
    .join()
    .replace(ABOUT_OTHER_FILES, '');
  if (/Left out|Skipped: .*\w/.test(warnings)) return faults;
  for (const { kind, value } of await saidIn(path, reports[0]?.source ?? '')) {
    const isKept =
      kind === 'text'
        ? kept.text.some((text) => text.includes(excerptOf(value)))
        : kept[kind].includes(value);
    if (!isKept) faults.push(`the ${kind} ${JSON.stringify(previewOf(value, 60))} is lost, and not reported`);
  }
  return faults;
}

/** Part of its last line that has no markup, since wrappers and citations are rightly taken out. */
function excerptOf(text: string): string {
  const line = text.split('\n').findLast((line) => line.trim() && !/[<[【\ue200-\ue206]/.test(line));
  return line?.trim().slice(0, COMPARED_CHARACTERS) ?? '';
}

function falseBranches({ tree }: Session, source: string): string[] {
  const isFalse = (type: string): boolean =>
    type === 'tool_result' || (type === 'reply' && !REGENERATES.has(source));
  const nodes = tree.allNodes();
  const roots = nodes.filter(({ parent }) => !parent).length;
  return nodes
    .filter(({ head, parent }) => (parent?.children ?? roots) > 1 && isFalse(head.type))
    .map(({ head }) => `a branch begins with the ${head.type} ${head.id}, which no user made`);
}

/** Results whose call is in the session, but not above them. */
async function strayResults(session: Session): Promise<string[]> {
  const entries = await session.read(session.tree.allNodes());
  const callsOf = new Map(entries.map(({ id, body }) => [id, body.toolCalls?.map((call) => call.id) ?? []]));
  const calls = new Set<string | undefined>([...callsOf.values()].flat());
  const isBelowCall = (id: string, callId = ''): boolean => {
    for (const { head } of lineage(session.tree.node(id)))
      if (callsOf.get(head.id)?.includes(callId)) return true;
    return false;
  };
  return entries
    .filter(({ id, body }) => calls.has(body.callId) && !isBelowCall(id, body.callId))
    .map(({ body }) => `the result of ${body.callId} does not follow its call`);
}

// A pull request's description, from git's own diff and the turns behind it. No model is asked.
import { join } from 'node:path';
import { projectAround, type ProjectTurn } from '../features/commits/log';
import { type RangeFacts, rangeFacts } from '../features/commits/range';
import { Excerpts } from '../features/share/excerpts';
import { agentName } from '../formats/agents';
import type { Surroundings } from '../formats/reader';
import type { ReadOptions } from '../ingest/import/incoming';
import { withKnownSession } from '../ingest/open';
import type { SessionStore } from '../sessions/session-store';
import { checkOf, verdictOf } from '../tree/attempts';
import { gistOf } from '../tree/calls';
import { groupBy } from '../tree/collections';
import type { ConversationEntry } from '../tree/entries';
import { effectsOf } from '../tree/files';
import { clip, codeBlock, count, previewOf } from '../tree/text';
import type { SessionTree } from '../tree/tree';
import { type Node, nodesOf, pathTo, type Turn } from '../tree/turns';
import { repositoryAround } from '../workspace/git/layout';
import { real } from '../workspace/paths';

const MOST = { commits: 6, files: 8, prompts: 8, dropped: 4, checks: 4, said: 1500 };
const LOOKS_LIKE_A_CHECK =
  /\b(test|tests|vitest|jest|pytest|mocha|lint|eslint|tsc|mypy|ruff|clippy|vet|check|typecheck)\b/;
const ONLY_LOOKS = /^(cd \S+ && )?(cat|ls|grep|rg|find|sed|head|tail|git|echo|mkdir|touch|rm|mv|cp|wc)\b/;

interface Told {
  asked: string;
  answered: string;
  checks: [command: string, verdict: string][];
}

export async function describeRange(
  store: SessionStore,
  surroundings: Surroundings,
  range: string | undefined,
  options?: ReadOptions,
): Promise<{ text: string; problems: string[] }> {
  const project = await projectAround(store, surroundings, options);
  const facts = await rangeFacts(project, range);
  const told = new Map<ProjectTurn, Told>();
  const excerpts = new Excerpts({ home: surroundings.home });
  const masks: ((text: string) => string)[] = [];
  for (const [id, turns] of groupBy([...facts.surviving, ...facts.dropped], ({ sessionId }) => sessionId)) {
    const known = project.sessions.find((it) => it.id === id);
    if (!known) continue;
    await withKnownSession(store, known, async (session) => {
      const own = turns.flatMap(({ turnId }) => session.tree.turn(turnId) ?? []);
      const folder = join(repositoryAround(real(surroundings.workspace)) ?? '', turns[0].folder);
      const nodes = [...new Set(own.flatMap((turn) => withChecking(session.tree, turn)))];
      const { entries, mask } = await excerpts.of(session, nodes, folder);
      masks.push(mask);
      for (const it of turns) {
        const turn = session.tree.turn(it.turnId);
        if (turn) told.set(it, toldOf(session.tree, turn, entries));
      }
    });
  }
  const masked = (text: string): string => masks.reduce((it, mask) => mask(it), text);
  // Escaped for Markdown, a secret would no longer be found.
  const commits = facts.commits.map((it) => ({ ...it, subject: masked(it.subject) }));
  return { text: masked(written({ ...facts, commits }, told)), problems: project.problems };
}

/** A turn's entries, and those of any that follow it and change nothing, as “run the tests” does. */
function withChecking(tree: SessionTree, turn: Turn): Node[] {
  const path = pathTo(tree.leaf?.turn);
  const later = path.includes(turn) ? path.slice(path.indexOf(turn) + 1) : [];
  const end = later.findIndex((it) => effectsOf(tree, nodesOf(it)).length > 0);
  return [turn, ...later.slice(0, end < 0 ? 2 : Math.min(end, 2))].flatMap((it) => nodesOf(it));
}

function toldOf(tree: SessionTree, turn: Turn, all: ConversationEntry[]): Told {
  const among = (nodes: Node[]): ConversationEntry[] =>
    all.filter((entry) => nodes.some(({ id }) => id === entry.id));
  const [own, entries, check] = [among(nodesOf(turn)), among(withChecking(tree, turn)), checkOf(tree, turn)];
  const checks = entries.flatMap(({ body }, at) =>
    (body.toolCalls ?? []).flatMap((call): Told['checks'] => {
      const { kind, subject } = gistOf(call, null);
      const result = entries.slice(at).find((it) => it.body.callId === call.id)?.body;
      const isCheck = kind === 'run' && LOOKS_LIKE_A_CHECK.test(subject) && !ONLY_LOOKS.test(subject);
      return isCheck && result && !result.isRefused
        ? [[subject, result.isError ? 'failed' : 'ran without an error']]
        : [];
    }),
  );
  return {
    asked: own[0]?.body.text ?? '',
    answered: own.findLast(({ type, body }) => type === 'reply' && body.text)?.body.text ?? '',
    checks: check ? [...checks, [check.command, verdictOf(check)]] : checks,
  };
}

function written({ commits, files, surviving, dropped }: RangeFacts, told: Map<ProjectTurn, Told>): string {
  const sum = (key: 'added' | 'removed'): number => files.reduce((all, file) => all + (file[key] ?? 0), 0);
  const by = ({ source, model }: ProjectTurn): string =>
    source === 'coppice' ? (model ?? 'a model') : agentName(source);
  const prompt = (turn: ProjectTurn): string =>
    `“${plain(previewOf(told.get(turn)?.asked ?? '', 110))}” (${plain(by(turn))})`;
  const checks = new Map(surviving.flatMap((turn) => told.get(turn)?.checks ?? []));
  const quoted = (text = ''): string => codeBlock(clip(text.trim(), MOST.said), 'text');
  const transcript = surviving.map(
    (turn) =>
      `Asked:\n\n${quoted(told.get(turn)?.asked)}\n\n${plain(by(turn))} answered:\n\n${quoted(told.get(turn)?.answered)}`,
  );
  const sections = [
    list(
      'Commits',
      commits.map(({ subject }) => plain(subject)),
      MOST.commits,
    ),
    list(
      `${count(files.length, 'file')} changed, +${sum('added')} −${sum('removed')}`,
      files.map(
        ({ path, from, added, removed }) =>
          `${from ? `${code(from)} → ` : ''}${code(path)} ${added === undefined ? 'binary' : `+${added} −${removed}`}`,
      ),
      MOST.files,
    ),
    list('Asked of agents', surviving.map(prompt), MOST.prompts),
    list(
      'Tried and dropped',
      dropped.map((it) => `${prompt(it)}: ${it.discarded ?? 'written over'}`),
      MOST.dropped,
    ),
    list(
      'Checks',
      [...checks].reverse().map(([command, verdict]) => `${code(command)} ${verdict}`),
      MOST.checks,
    ),
    transcript.length > 0 &&
      `<details><summary>Transcript</summary>\n\n${transcript.join('\n\n')}\n\n</details>`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function list(heading: string, items: string[], most: number): string {
  const shown =
    items.length > most + 1 ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
  return items.length > 0 ? `### ${heading}\n\n${shown.map((item) => `- ${item}`).join('\n')}` : '';
}

/** It stays text on a page that reads Markdown, and calls nobody by name. */
const plain = (text: string): string => text.replace(/[\\`*[\]<>&]|(?<!\w)[_@#]/g, '\\$&');
const code = (text: string): string => `\`${previewOf(text).replaceAll('`', "'")}\``;

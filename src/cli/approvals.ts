import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import pLimit from 'p-limit';
import { type Field, headingOf, type Option } from '../agents/shown';
import { type Approval, type Decision, faultIn } from '../engine/runs/approvals';
import { say } from './output';

const ANSWERS = new Map<string, Decision['decision']>([
  ...['y', 'yes'].map((word) => [word, 'once'] as const),
  ...['a', 'all'].map((word) => [word, 'session'] as const),
]);
const oneAtATime = pLimit(1);

/** Given by `--yes`, asked on a terminal, and otherwise refused. Nothing but the user answers a question. */
export async function decide(approval: Approval, isAllAllowed = false): Promise<Decision> {
  const { kind, title, detail, signal } = approval;
  if (isAllAllowed && kind !== 'question') return { decision: 'once' };
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    say(
      kind === 'question'
        ? `Not answered, as there is no terminal to ask on: ${headingOf(approval)}`
        : `Refused: ${title}. There is no terminal to ask on; --yes allows such requests.`,
    );
    return { decision: 'deny' };
  }
  return oneAtATime(async () => {
    signal.throwIfAborted();
    say(...[headingOf(approval), detail].filter(Boolean));
    return askAbout(approval);
  }).catch(() => ({ decision: 'deny' }));
}

async function askAbout({
  choices,
  fields,
  signal,
}: Pick<Approval, 'choices' | 'fields' | 'signal'>): Promise<Decision> {
  if (fields) {
    const values: [string, string | string[]][] = [];
    for (const field of fields) values.push([field.id, await askField(field, signal)]);
    return { decision: 'once', values: Object.fromEntries(values) };
  }
  if (choices) list(choices);
  const offered = choices ? 'A number, or [N]o' : 'Allow? [y]es, [a]ll of this kind, [N]o';
  const typed = await askLine(`${offered}, or what to do instead: `, signal);
  const choice = choices?.[Number(typed) - 1]?.value;
  if (choice !== undefined) return { decision: 'once', choice };
  const decision = ANSWERS.get(typed.toLowerCase());
  // A slip of the finger is no refusal.
  if (choices && (decision ?? /^\d+$/.test(typed))) return askAbout({ choices, signal });
  return decision ? { decision } : { decision: 'deny', reason: /^no?$/i.test(typed) ? undefined : typed };
}

async function askField(field: Field, signal: AbortSignal): Promise<string | string[]> {
  const { title, description, type, options, isRequired } = field;
  say([title, description].filter(Boolean).join(': '));
  list(options);
  const wanted =
    type === 'one' ? 'A number' : type === 'several' ? 'Numbers, with commas between' : 'Your answer';
  const picked = (word: string): string => options[Number(word) - 1]?.value ?? word;
  for (;;) {
    const typed = await askLine(`${wanted}${isRequired ? '' : ' (optional)'}: `, signal, type === 'secret');
    const value =
      type === 'several'
        ? typed
            .split(/[\s,]+/)
            .filter(Boolean)
            .map(picked)
        : picked(typed);
    const fault = faultIn(field, value);
    if (fault === undefined) return value;
    say(fault);
  }
}

function list(options: Option[]): void {
  say(
    ...options.map(
      ({ name, description }, index) => `  ${index + 1}. ${[name, description].filter(Boolean).join(': ')}`,
    ),
  );
}

/** Rejects at Ctrl+D, and when the question is withdrawn. */
async function askLine(question: string, signal: AbortSignal, isHidden = false): Promise<string> {
  const output = isHidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  if (isHidden) say(question);
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  terminal.on('SIGINT', () => process.emit('SIGINT'));
  const closed = new Promise<never>((_, reject) =>
    terminal.on('close', () => reject(new Error('No answer.'))),
  );
  return (
    await Promise.race([terminal.question(question, { signal }), closed]).finally(() => terminal.close())
  ).trim();
}

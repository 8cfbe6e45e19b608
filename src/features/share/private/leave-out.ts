// Takes the content of private files out of a conversation's calls and their results.
import type { Body, Entry, SubagentStep } from '../../../tree/entries';
import { parseObject } from '../../../tree/json';
import type { Finding } from '../mask';
import { PrivateCalls, type SharedCall, type StandIn } from './calls';
import type { PrivateFiles } from './private-files';
import type { FileText } from './secret-files';

/** How agents note a command that the user ran. Claude Code has the output in the note after it. */
const USER_COMMAND =
  /^\$ (.*)\n|^\s*<bash-input>([^]*?)<\/bash-input>|^\s*<user_shell_command>\s*<command>([^]*?)<\/command>/;
const SUBAGENT_CALL = /^([\w.-]+) (\{[^]*|\*\*\* Begin Patch[^]*)/;
/** A result is never further from its call than this. */
const MOST_STEPS_BACK = 1000;

export interface SeenText extends FileText {
  time: number;
}

export class LeftOut {
  /** What was left out. */
  readonly seen: SeenText[] = [];
  /** Of the entry at hand. */
  private time = 0;
  private readonly names = new Set<string>();
  private readonly calls: PrivateCalls;

  /** `kept` has the names of the files that the user shares all the same. */
  constructor(
    private readonly files: PrivateFiles,
    private readonly kept: ReadonlySet<string>,
  ) {
    this.calls = new PrivateCalls(files, this.standIn);
  }

  readonly standIn: StandIn = (path, text) => {
    const name = this.files.nameOf(path);
    if (name === undefined || this.kept.has(name)) return undefined;
    this.names.add(name);
    if (text) this.seen.push({ path: this.files.locate(path), text, time: this.time });
    return `«content of ${name} left out»`;
  };

  get findings(): Finding[] {
    return [...this.names].map((name) => ({ id: name, kind: 'content of a private file', hint: name }));
  }

  /** Parents come before their children. */
  apply(entries: Entry[]): Entry[] {
    const parents = new Map(entries.map(({ id, parentId }) => [id, parentId]));
    const callsOf = new Map<string | null, Map<string | undefined, SharedCall>>();
    // Local servers number their calls afresh in every reply, so a call is looked for up the result's own branch.
    const callOf = ({ parentId, body }: Entry): SharedCall | undefined => {
      for (
        let id = parentId, steps = 0;
        id && steps < MOST_STEPS_BACK;
        id = parents.get(id) ?? null, steps++
      ) {
        const call = callsOf.get(id)?.get(body?.callId);
        if (call) return call;
      }
      return undefined;
    };

    return entries.map((entry): Entry => {
      const { id, type, parentId, body } = entry;
      if (!body) return entry;
      this.time = entry.time;
      if (type === 'tool_result') return { ...entry, body: this.inResult(body, callOf(entry)) };
      if (type === 'note') {
        const [start = '', ...groups] = USER_COMMAND.exec(body.text) ?? [];
        const command = groups.find(Boolean);
        const call = command ? this.calls.shareCommand(command) : callsOf.get(parentId)?.get(undefined);
        if (call && command) callsOf.set(id, new Map([[undefined, call]]));
        const opening = call && command ? start.replace(command, () => call.arguments) : '';
        return call
          ? { ...entry, body: { ...body, text: opening + call.result(body.text.slice(start.length)) } }
          : entry;
      }
      const shared = (body.toolCalls ?? []).map((call) => [call, this.calls.share(call)] as const);
      if (shared.length === 0) return entry;
      callsOf.set(id, new Map(shared.map(([call, it]) => [call.id, it])));
      const toolCalls = shared.map(([call, it]) => ({ ...call, arguments: it.arguments }));
      return { ...entry, body: { ...body, toolCalls } };
    });
  }

  private inResult(body: Body, call: SharedCall | undefined): Body {
    // An image that was read comes with no text.
    const asked = body.text || (body.attachments ?? []).map(({ name }) => name).join();
    const text = call?.result(asked) ?? asked;
    const subagent = body.subagent && this.inSubagent(body.subagent);
    return text === asked ? { ...body, subagent } : { ...body, text, subagent, attachments: undefined };
  }

  /** Its steps do not say which result is whose, so each is held against all the calls that still wait. */
  private inSubagent(steps: SubagentStep[]): SubagentStep[] {
    let waiting: SharedCall[] = [];
    let answered = 0;
    return steps.map((step) => {
      if (step.role !== 'tool') return step;
      const [, name, input] = SUBAGENT_CALL.exec(step.text) ?? [];
      if (!name || !input) {
        answered++;
        return { ...step, text: waiting.reduce((text, call) => call.result(text), step.text) };
      }
      if (answered >= waiting.length) [waiting, answered] = [[], 0];
      // A long step was cut short, mostly inside a text.
      const whole = ['', '"}', '"}]}'].map((end) => input + end).find(parseObject) ?? input;
      const call = this.calls.share({ name, arguments: whole });
      waiting.push(call);
      return call.arguments === whole ? step : { ...step, text: `${name} ${call.arguments}` };
    });
  }
}

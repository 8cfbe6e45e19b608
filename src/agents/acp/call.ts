// A tool call, as far as the updates about it have told.
import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { relativeTo } from '../../tree/calls';
import type { ToolCall } from '../../tree/entries';
import { previewOf } from '../../tree/text';
import type { ToolResult } from '../agent';
import { approvalDiff } from '../hunks';
import type { ApprovalRequest } from '../shown';

const LONGEST_OUTPUT = 1 << 20;

const chunk = z.object({ data: z.string() }).optional().catch(undefined);
/** Codex and pi send a command's output only here. */
const terminal = z.object({ terminal_output: chunk, terminal_output_delta: chunk }).catch({});
const fields = z.record(z.string(), z.unknown()).catch({});

export class Call {
  isRefused = false;
  private known: acp.ToolCallUpdate;
  private output = '';

  constructor(
    readonly id: string,
    private readonly folder: string,
  ) {
    this.known = { toolCallId: id };
  }

  update(update: acp.ToolCallUpdate): void {
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    this.known = { ...this.known, ...Object.fromEntries(given) };
    const { terminal_output, terminal_output_delta } = terminal.parse(update._meta);
    if (this.output.length < LONGEST_OUTPUT)
      this.output += (terminal_output ?? terminal_output_delta)?.data ?? '';
  }

  get hasInput(): boolean {
    return Object.keys(fields.parse(this.known.rawInput)).length > 0;
  }

  get hasStarted(): boolean {
    return (this.known.status ?? 'pending') !== 'pending';
  }

  get hasEnded(): boolean {
    return this.known.status === 'completed' || this.known.status === 'failed';
  }

  get asToolCall(): ToolCall {
    const { name, kind, title, rawInput, locations } = this.known;
    const isNamedByKind = kind && ['read', 'edit', 'search', 'execute', 'fetch'].includes(kind);
    const path = this.diffs[0]?.path ?? locations?.[0]?.path;
    const told = kind === 'execute' ? { command: title } : path ? { path } : { description: title };
    return {
      id: this.id,
      name: name ?? (isNamedByKind ? kind : previewOf(title ?? 'tool')),
      arguments: JSON.stringify(this.hasInput ? rawInput : told),
    };
  }

  get result(): ToolResult {
    const { rawOutput, status } = this.known;
    const raw = typeof rawOutput === 'string' ? rawOutput : '';
    const isError = status === 'failed' || this.isRefused || undefined;
    const text = (!isError && this.patch) || this.output || raw || this.text || JSON.stringify(rawOutput);
    return {
      text: (text || '').slice(0, LONGEST_OUTPUT).toWellFormed(),
      isError,
      isRefused: this.isRefused || undefined,
    };
  }

  get asQuestion(): ApprovalRequest {
    const { kind, title, rawInput } = this.known;
    const { command, plan } = fields.parse(rawInput);
    const input = this.hasInput ? JSON.stringify(rawInput, null, 2) : '';
    const named = previewOf(title ?? 'Use a tool', 200).replace(/[?.]$/, '');
    if (kind === 'execute') {
      const detail = typeof command === 'string' ? command : input || (title ?? '');
      return { kind: 'command', title: 'Run this command', detail };
    }
    if (kind === 'switch_mode')
      return { kind: 'plan', title: named, detail: typeof plan === 'string' ? plan : this.text };
    const isEdit = kind === 'edit' || kind === 'delete' || kind === 'move';
    return { kind: isEdit ? 'edit' : 'tool', title: named, detail: this.patch || input || this.text };
  }

  private get diffs(): acp.Diff[] {
    return (this.known.content ?? []).filter((part) => part.type === 'diff');
  }

  private get patch(): string {
    const lines = this.diffs.flatMap(({ path, oldText, newText }) => [
      `+++ ${relativeTo(this.folder, path)}`,
      ...approvalDiff(oldText ?? '', newText),
    ]);
    return lines.join('\n');
  }

  private get text(): string {
    const texts = (this.known.content ?? []).flatMap((part) =>
      part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
    );
    return texts.join('\n');
  }
}

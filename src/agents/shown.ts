// What surfaces show of agents. Plain data, so that a page can share these types.

/** An agent as a picker shows it. */
export interface AgentChoice {
  id: string;
  name: string;
  /** Where it comes from, such as an endpoint's name. */
  group: string;
}

export const OPTION_KINDS = ['mode', 'collaboration', 'model', 'effort'] as const;
export type OptionKind = (typeof OPTION_KINDS)[number];

export interface Option {
  value: string;
  name: string;
  description?: string;
}

export interface AgentOption {
  kind: OptionKind;
  value: string;
  values: Option[];
}

/** What the user has chosen for a program. */
export type AgentOptions = Partial<Record<OptionKind, string>>;

/** What a program offers, once it has run. */
export interface Controls {
  options: AgentOption[];
  commands: { name: string; argument?: string; description: string }[];
}

/** A program as the prompt box shows it. */
export interface ProgramState {
  options: AgentOption[];
  asksNoPermission: boolean;
  /** What stands between it and a prompt. */
  obstacle?: { type: 'starting' | 'set-up' | 'sign-in' | 'fault'; text: string };
}

export interface PlanStep {
  text: string;
  status: 'pending' | 'in_progress' | 'completed';
}

const PLAN_MARKS = { pending: '○', in_progress: '▸', completed: '✓' };

export const planLine = ({ text, status }: PlanStep): string => `${PLAN_MARKS[status]} ${text}`;

/** How much of its model's window an agent says that it has filled. */
export interface ContextUse {
  tokens: number;
  window: number;
}

export interface ApprovalRequest {
  /** "Allow for this session" covers every later request of the kind that has neither choices nor fields. */
  kind: 'edit' | 'command' | 'tool' | 'trust' | 'plan' | 'question';
  title: string;
  /** The whole diff, command or plan. */
  detail: string;
  /** The ways to say yes, of which the user picks one. Except in a question, the first is the plain yes. */
  choices?: Option[];
  /** A form to fill in. */
  fields?: Field[];
}

export interface Field {
  id: string;
  title: string;
  description?: string;
  /** The first two take `options`. */
  type: 'one' | 'several' | 'text' | 'secret' | 'number';
  options: Option[];
  isRequired: boolean;
}

export interface ApprovalAnswer {
  isAllowed: boolean;
  choice?: string;
  /** By field. */
  values?: Record<string, string | string[]>;
  /** For the agent, with a refusal. */
  reason?: string;
}

/** The words on the button that refuses. */
export const refusalOf = ({ kind }: ApprovalRequest): string =>
  kind === 'plan' ? 'Keep planning' : kind === 'question' ? 'Skip' : 'Deny';

/** A form's title is the agent's own sentence. */
export const headingOf = ({ title, fields }: ApprovalRequest): string => (fields ? title : `${title}?`);

/** A bit of a streaming reply. */
export interface Piece {
  type: 'text' | 'reasoning';
  text: string;
}

export interface RequestPreview {
  parts: { role: 'instructions' | 'tools' | 'user' | 'assistant' | 'tool'; text: string; tokens: number }[];
  /** The most tokens that a request may take. */
  window: number;
}

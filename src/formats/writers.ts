import { AGENT_FORMATS } from './formats';
import type { Writer } from './writer';

export const WRITERS: Writer[] = AGENT_FORMATS.flatMap(({ writer }) => writer ?? []);

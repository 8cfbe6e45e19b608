import { piWriter } from './pi/writer';
import type { Writer } from './writer';

export const WRITERS: Writer[] = [piWriter];

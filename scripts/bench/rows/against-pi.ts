// The rows that race pi share one table.
import { equal } from 'node:assert/strict';
import type { Cost } from '../probes/meter';
import { atLeast, mb, ms, type Section, times } from '../report';

export interface Race {
  work: string;
  pi: number;
  coppice: number;
  unit: typeof ms;
  /** How many times better than pi Coppice has to be. */
  target?: number;
}

export function timeOf(work: string, { pi, coppice }: Record<'pi' | 'coppice', Cost>, target?: number): Race {
  equal(coppice.count, pi.count, `${work}: Coppice and pi did not do the same work.`);
  return { work, pi: pi.ms, coppice: coppice.ms, unit: ms, target };
}

export function heapOf(work: string, { pi, coppice }: Record<'pi' | 'coppice', Cost>, target: number): Race {
  return { work, pi: pi.keptBytes, coppice: coppice.keptBytes, unit: mb, target };
}

export function againstPi(races: Race[]): Section {
  return {
    title: 'Against pi',
    rows: [
      ['Work', 'pi', 'Coppice', 'Times faster'],
      ...races.map(({ work, pi, coppice, unit }) => [work, unit(pi), unit(coppice), times(pi / coppice)]),
    ],
    targets: races.flatMap(({ work, pi, coppice, target }) =>
      target ? atLeast(`${work}: times faster than pi`, pi / coppice, target, times) : [],
    ),
  };
}

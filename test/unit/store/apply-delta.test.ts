import fc from 'fast-check';
import { createDelta } from 'fossil-delta';
import { expect, test } from 'vitest';
import { applyDelta } from '../../../src/store/apply-delta';

test('a delta that the library made gives the bytes that it was made for', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 300, size: 'max' }),
    fc.constant(Buffer.from('1@0,2:\n;')),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.array(fc.oneof(fc.nat(), piece)), (pieces, wanted) => {
      const base = Buffer.concat(pieces);
      const bytes = Buffer.concat(
        wanted.flatMap((it) => (typeof it === 'number' ? (pieces[it % pieces.length] ?? []) : it)),
      );
      expect(applyDelta(base, Buffer.from(createDelta(base, bytes)))).toEqual(bytes);
    }),
  );
});

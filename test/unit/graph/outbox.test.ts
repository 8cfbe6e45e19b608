import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Outbox, ROWS_PER_PARCEL } from '../../../src/api/page/outbox';
import { inbox } from '../../../webview/core/inbox';

const withRows = (count: number) => ({
  type: 'open',
  rows: Array.from({ length: count }, (_, index) => [`t${index}`, index - 1, 'prompt', index + 1]),
});

test('messages arrive whole and in order, whatever their size and whenever they are posted', async () => {
  const size = fc.constantFrom(0, 1, ROWS_PER_PARCEL, ROWS_PER_PARCEL + 1, 3 * ROWS_PER_PARCEL);
  const message = fc.oneof(size.map(withRows), fc.constant({ type: 'reveal' }));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(message, fc.boolean()), { maxLength: 5 }), async (steps) => {
      const received = [];
      const outbox = new Outbox(inbox((it) => received.push(it)));
      for (const [sent, pauses] of steps) {
        outbox.post(sent);
        if (pauses) await setImmediate();
      }
      await expect.poll(() => received.length, { interval: 1 }).toBe(steps.length);
      expect(JSON.stringify(received)).toBe(JSON.stringify(steps.map(([sent]) => sent)));
    }),
    { numRuns: 30 },
  );
});

test('the event loop turns between the parcels of a large tree', async () => {
  const sizes = [];
  new Outbox((text) => sizes.push(JSON.parse(text).rows.length)).post(withRows(2 * ROWS_PER_PARCEL + 1));
  expect(sizes).toEqual([ROWS_PER_PARCEL]);
  await setImmediate();
  expect(sizes).toEqual([ROWS_PER_PARCEL, ROWS_PER_PARCEL]);
  await setImmediate();
  expect(sizes).toEqual([ROWS_PER_PARCEL, ROWS_PER_PARCEL, 1]);
});

import { create } from 'zustand';
import type { FileDiff, Snapshot } from '../../src/api/page/share/snapshot';

export const snapshot = JSON.parse(document.getElementById('snapshot')?.textContent ?? '') as Snapshot;

/** The diffs that lie over the conversation. */
export const useDiffs = create<{ shown: FileDiff[] | null }>(() => ({ shown: null }));

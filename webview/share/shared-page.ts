import { create } from 'zustand';
import type { FileDiff, SharedPage } from '../../src/api/page/share/shared-page';

export const shared = JSON.parse(document.getElementById('shared')?.textContent ?? '') as SharedPage;

/** The diffs that lie over the conversation. */
export const useDiffs = create<{ shown: FileDiff[] | null }>(() => ({ shown: null }));

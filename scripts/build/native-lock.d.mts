import type { Plugin } from 'esbuild';

export function copyNativeLock(dist: string): Promise<void>;
export const nativeLock: Plugin;

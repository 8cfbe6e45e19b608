declare module 'fs-native-extensions' {
  /** False when another descriptor holds the lock. Closing the descriptor frees it. */
  export function tryLock(fd: number, options?: { shared?: boolean }): boolean;
}

export interface Finding {
  id: string;
  title: string;
  path: string;
  problems: string[];
  /** Lost blobs, a file that cannot be read, and kept files whose originals are gone, are beyond a repair. */
  isRepairable: boolean;
  /** What was done about them. */
  action: string;
  repaired: boolean;
}

export const UNCHANGED = {
  action: 'It opens with all that can be saved. Nothing was changed.',
  repaired: false,
};

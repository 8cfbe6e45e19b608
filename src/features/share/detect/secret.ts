export interface Secret {
  kind: string;
  value: string;
  /** The setting or file that it was found in, to tell it by. */
  place?: string;
  /** For a value that is also an ordinary word: it is masked only where this text leads up to it. */
  lead?: string;
}

const MB = 1024 * 1024;

/** Set well above real use. docs/journal.md lists them for users. */
export const LIMITS = {
  /** One journal line, or one record of an imported file. */
  lineBytes: 128 * MB,
  /** A journal, or a file to import. */
  fileBytes: 4096 * MB,
  /** Arrays and objects inside one another in a record; `JSON.stringify` overflows near 3,000. */
  nesting: 500,
  /** An attachment, or a file that a tool reads or edits. */
  attachmentBytes: 20 * MB,
} as const;

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / MB).toLocaleString('en-US')} MB`;

/**
 * Raise it when a reader comes to read a record differently. Importing again then replaces what older
 * editions made of it, where otherwise the difference would pass for the agent's own rewriting.
 */
export const READERS_EDITION = 3;

export const VENDOR = 'coppice';

/** The editor's API has no system role, so a user message with this name is sent as one. */
export const INSTRUCTIONS_NAME = 'coppice-instructions';

/** A tool call whose arguments are not a JSON object has the input `{ [MALFORMED_ARGUMENTS]: text }`. */
export const MALFORMED_ARGUMENTS = '__malformedArguments';

/** What the editor sets for its extension host alone. With the first, an Electron program starts as plain Node. */
const EDITORS_OWN =
  /^(ELECTRON_RUN_AS_NODE|VSCODE_(\w+_ENTRYPOINT|HANDLES_\w+|CRASH_REPORTER_\w+|CODE_CACHE_PATH|NLS_CONFIG|IPC_HOOK|CWD|PID))$/;

/** The environment for a program that Coppice starts, as a terminal would give it. */
export const plainEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !EDITORS_OWN.test(name)));

// The `coppice` program. It is built as CommonJS, which Node loads in half the time, and less with its compile cache.
import module from 'node:module';

// Node 20 has none.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();
module.createRequire(__filename)('./cli-main.cjs');

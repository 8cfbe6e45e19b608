// The editor loads an ES module through a loader thread, several times more slowly than CommonJS. But esbuild
// splits only ES modules, and without chunks activation would parse all the code. So the chunks are converted.
import { writeFile } from 'node:fs/promises';
import { transform } from 'esbuild';

/** Writes the output of a build that has `write: false` and `format: 'esm'`. */
export const asCommonJs = {
  name: 'as-common-js',
  setup(build) {
    const { minifyWhitespace, sourcemap } = build.initialOptions;
    build.onEnd(async ({ outputFiles = [] }) => {
      for (const { path, text } of outputFiles) {
        const { code } = await transform(text, {
          format: 'cjs',
          supported: { 'dynamic-import': false },
          minifyWhitespace,
          sourcemap,
        });
        await writeFile(path, code);
      }
    });
  },
};

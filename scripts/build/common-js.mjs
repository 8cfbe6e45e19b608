// Node, and even more the editor, loads ES modules more slowly than CommonJS. But esbuild splits only ES modules,
// and without chunks every start would parse all the code. So the chunks are converted.
import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { transform } from 'esbuild';

/** One `require` of many chunks would hold up every other extension, so those not yet loaded come one at a time. */
const LOAD_IN_STEPS = `
  async function __loadInSteps(chunks) {
    for (const chunk of chunks) {
      if (require.cache[require.resolve(chunk)]) continue;
      await require('node:timers/promises').setImmediate();
      require(chunk);
    }
  }`;

/** These take Node milliseconds to load, and most commands call none of their functions. */
const LOADED_WHEN_USED = /(?:\brequire|\(0,\w+\.__require\))\("node:(child_process|crypto|v8)"\)/g;
const whenUsed = (code) =>
  code.replace(LOADED_WHEN_USED, (loading) => `new Proxy({},{get:(_,name)=>${loading}[name]})`);

/** esbuild defines each export by a call and then copies it by another, which is a sixth of a command's loading. */
const EXPORTS = /__export\(stdin_exports,\{([^{}]*)\}\);module\.exports=__toCommonJS\(stdin_exports\);/;
const withPlainExports = (code) =>
  code.replace(EXPORTS, (_, list) => {
    const getters = list.replace(/([\w$]+):\(\)=>([^,]+)/g, 'get $1(){return $2}');
    return `module.exports={__esModule:true,${getters}};`;
  });

/** A chunk and all that it imports, each after its own imports. */
function needsOf(chunk, outputs, needs = new Set()) {
  const [, { imports }] = Object.entries(outputs).find(([path]) => basename(path) === basename(chunk));
  for (const { path, kind, external } of imports)
    if (kind === 'import-statement' && !external && !needs.has(`./${basename(path)}`))
      needsOf(path, outputs, needs);
  return needs.add(`./${basename(chunk)}`);
}

function inSteps(code, outputs) {
  const stepped = code.replace(
    /\bimport\("(\.\/[\w-]+\.cjs)"\)/g,
    (loading, chunk) =>
      `__loadInSteps(${JSON.stringify([...needsOf(chunk, outputs)])}).then(() => ${loading})`,
  );
  return stepped === code ? code : LOAD_IN_STEPS + stepped;
}

/** Writes the output of a build that has `write: false`, `metafile: true` and `format: 'esm'`. */
export const asCommonJs = ({ loadsInSteps }) => ({
  name: 'as-common-js',
  setup(build) {
    const { minifyWhitespace, sourcemap } = build.initialOptions;
    build.onEnd(async ({ outputFiles = [], metafile }) => {
      for (const { path, text } of outputFiles) {
        const { code } = await transform(loadsInSteps ? inSteps(text, metafile.outputs) : text, {
          format: 'cjs',
          supported: { 'dynamic-import': false },
          minifyWhitespace,
          sourcemap,
        });
        await writeFile(path, whenUsed(withPlainExports(code)));
      }
    });
  },
});

import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import importSort from 'eslint-plugin-simple-import-sort';
import tseslint from 'typescript-eslint';

// As in docs/architecture.md: a folder may import only the rows below its own, and no feature imports another.
const ROWS = [
  ['editor', 'cli'],
  ['api'],
  ['features'],
  ['engine'],
  ['agents', 'ingest'],
  ['sessions'],
  ['workspace'],
  ['formats'],
  ['store'],
  ['tree'],
];
const FEATURES = readdirSync(new URL('src/features', import.meta.url));

// By syntax, as `no-restricted-imports` does not look at `import()`.
const IMPORT = ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)';
const forbid = (...patterns) => ({
  'no-restricted-syntax': [
    'error',
    ...patterns.filter(Boolean).map(({ regex, message }) => ({
      selector: `${IMPORT}[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
      message,
    })),
  ],
});

const above = (layer) => {
  const rows = ROWS.slice(0, ROWS.findIndex((row) => row.includes(layer)) + 1);
  return {
    regex: `^(\\.\\./)+((${rows
      .flat()
      .filter((name) => name !== layer)
      .join('|')})/|(extension|wiring)$)`,
    message: `Imports point down: ${ROWS.map((names) => names.join(', ')).join(' → ')}.`,
  };
};
const NO_EDITOR = { regex: '^vscode$', message: 'Only the editor’s host knows the editor.' };
const NO_IO = { regex: '^node:', message: 'The tree is pure: no I/O.' };

const layers = [
  {
    files: ['src/**'],
    ignores: ['src/{extension,wiring}.ts'],
    rules: forbid({
      regex: '.',
      message: 'Give this folder a row in eslint.config.mjs and the architecture page.',
    }),
  },
  ...ROWS.flat().map((layer) => ({
    files: [`src/${layer}/**`],
    rules: forbid(above(layer), layer !== 'editor' && NO_EDITOR, layer === 'tree' && NO_IO),
  })),
  { files: ['src/editor/window/**'], rules: forbid(above('editor'), NO_EDITOR) },
  ...FEATURES.map((feature) => ({
    files: [`src/features/${feature}/**`],
    rules: forbid(above('features'), NO_EDITOR, {
      regex: `^(\\.\\./)+(features/)?(${FEATURES.filter((name) => name !== feature).join('|')})/`,
      message: 'A feature stands alone. What two of them need belongs in a lower layer.',
    }),
  })),
];

export default defineConfig(
  { ignores: ['dist', 'test-results', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  {
    files: ['src/**', 'webview/**/*.{ts,tsx}'],
    plugins: { imports: importSort },
    rules: { 'imports/imports': ['error', { groups: [['^\\u0000', '^node:', '^@?\\w', '^\\.']] }] },
  },
  {
    files: ['src/**', 'webview/**/*.{ts,tsx}', 'scripts/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      // An import that only a type needs would still be loaded, at the start of every command.
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  layers,
  {
    files: ['webview/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    rules: forbid({
      regex:
        '/src/(?!(api/page/(protocol|views|share/shared-page)|tree/text|features/search/index/(matching|query))$)',
      message: 'The webview shares with src only what passes to it, and the wording and matching of text.',
    }),
  },
);

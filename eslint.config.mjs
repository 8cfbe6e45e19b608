import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// A layer may import only the layers after it.
const LAYERS = ['cli', 'chat', 'views', 'sessions', 'formats', 'store', 'tree'];
const EDITOR_LAYERS = ['chat', 'views'];

const forbid = (...patterns) => ({
  'no-restricted-imports': ['error', { patterns: patterns.filter(Boolean) }],
});

const layers = LAYERS.map((layer, depth) => ({
  files: [`src/${layer}/**`],
  rules: forbid(
    {
      regex: `^(\\.\\./)+(${['extension', ...LAYERS.slice(0, depth)].join('|')})(/|$)`,
      message: `Imports point down: ${LAYERS.join(' → ')}.`,
    },
    !EDITOR_LAYERS.includes(layer) && { regex: '^vscode$', message: 'Only chat and views know the editor.' },
    layer === 'tree' && { regex: '^node:', message: 'The tree is pure: no I/O.' },
  ),
}));

export default defineConfig(
  { ignores: ['dist', 'test-results', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { rules: { 'no-undef': 'off', eqeqeq: 'error' } },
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
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  layers,
  {
    files: ['webview/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    rules: forbid({
      regex: '/src/(?!views/graph/protocol$)',
      message: 'The webview shares only the protocol file with src.',
    }),
  },
);

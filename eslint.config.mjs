import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist', 'coverage', '.*/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.jest } } },
  {
    // Fixtures are odd on purpose.
    files: ['fixtures/**'],
    rules: Object.fromEntries(
      [
        'no-extra-boolean-cast',
        'no-fallthrough',
        'no-unused-labels',
        'no-useless-assignment',
        'no-var',
        '@typescript-eslint/no-unused-expressions',
      ].map((rule) => [rule, 'off']),
    ),
  },
  { files: ['**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['**/src/**/*.ts', 'bench/**/*.ts', 'examples/**/*.ts'],
    ignores: ['test/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
);

import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const swallowed =
  'Take the error, and rethrow it, report it or log it (src/core/log.ts). If none applies, disable this rule and say why.';

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,mts}'], ignores: ['src/**'], extends: [ts.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // The newest protocol revision deprecates SSE, sampling, sessions and dynamic registration, which
      // servers and clients in use still need.
      '@typescript-eslint/no-deprecated': [
        'error',
        {
          allow: [
            'SSEClientTransport',
            'CreateMessageRequestParams',
            'CreateMessageResult',
            'getClientCapabilities',
            'getClientVersion',
            'ListRootsResult',
            'registerClient',
          ],
        },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    // The editor takes a plain object for a tree item, a completion or a disposable.
    files: ['src/vscode/**'],
    rules: { '@typescript-eslint/no-unsafe-class-instance-assignment': 'off' },
  },
  { files: ['**/*.cjs'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['src/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'CatchClause[param=null]', message: swallowed },
        {
          selector: 'CallExpression[callee.property.name="catch"] > :function[params.length=0]',
          message: swallowed,
        },
        {
          selector: 'CallExpression[callee.property.name="then"] > :function:nth-child(2)[params.length=0]',
          message: swallowed,
        },
        {
          selector: 'MemberExpression[property.name="showQuickPick"]',
          message: 'Use showPick, whose list stays open when a view takes the focus.',
        },
      ],
    },
  },
);

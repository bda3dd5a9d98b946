import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  // Some of the tests' functions run in the page.
  { files: ['tests/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.strict],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier, JSXIdentifier)[name=/innerHTML$/i]',
          message: "Users' text has to stay text.",
        },
      ],
    },
  },
);

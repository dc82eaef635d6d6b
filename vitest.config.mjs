import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['test/support/setup.ts'], testTimeout: 60_000, hookTimeout: 60_000 };
const withEditor = {
  ...shared,
  globalSetup: ['test/editor/support/extensions.ts'],
  fileParallelism: false,
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'core', include: ['test/{core,cli,docs}/**/*.test.ts'] } },
      { test: { ...withEditor, name: 'editor', include: ['test/{editor,webview}/**/*.test.ts'] } },
      { test: { ...withEditor, name: 'agents', include: ['test/agents/**/*.test.ts'] } },
    ],
  },
});

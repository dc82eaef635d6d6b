import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['test/support/setup.ts'], testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'core', include: ['test/{core,cli,docs}/**/*.test.ts'] } },
      {
        test: {
          ...shared,
          name: 'editor',
          include: ['test/{editor,webview}/**/*.test.ts'],
          globalSetup: ['test/editor/support/extensions.ts'],
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});

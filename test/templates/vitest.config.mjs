import { defineConfig } from 'vitest/config';

// These tests download the servers that they start, so no other test command runs them.
export default defineConfig({
  test: {
    include: ['test/templates/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 400_000,
    hookTimeout: 120_000,
  },
});

import { defineConfig } from 'vitest/config';

// Timeouts only catch a hang: speed is the benchmark's business.
const project = (name, timeout, setupFiles = []) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.{ts,tsx}`],
    setupFiles,
    testTimeout: timeout,
    hookTimeout: timeout,
  },
});

export default defineConfig({
  test: { projects: [project('unit', 120_000, ['test/support/unit-setup.ts']), project('install', 900_000)] },
});

import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';

// Timeouts only catch a hang: speed is the benchmark's business.
export default defineConfig({
  testDir: 'test/e2e',
  globalSetup: './test/support/global-setup.ts',
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 30_000 },
  fullyParallel: true,
  workers: Math.min(availableParallelism(), 4),
  // Apart, so that a shared window does not idle beside other tests' own.
  projects: [
    { name: 'own', grepInvert: /@shared/ },
    { name: 'shared', grep: /@shared/ },
  ],
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});

import { ensureBrowser } from '../../scripts/editor/browser';
import { ensureCodeServer } from '../../scripts/editor/install-code-server';
import { packageExtension } from '../../scripts/editor/package';

/** Done once before the tests, so that no install counts against a test's timeout. */
export default async function globalSetup(): Promise<void> {
  await ensureCodeServer();
  await ensureBrowser();
  await packageExtension();
}

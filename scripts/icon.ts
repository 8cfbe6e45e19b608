// Draws media/icon.png from media/icon.svg: the Marketplace takes no SVG.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from './editor/browser';
import { ROOT } from './editor/programs';

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
await page.goto(pathToFileURL(join(ROOT, 'media/icon.svg')).href);
await page.screenshot({ path: join(ROOT, 'media/icon.png'), omitBackground: true });
await browser.close();

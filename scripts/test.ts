// `npm test`: packages the extension once, then runs every suite against it, and those named after it too.
import { packageExtension } from './editor/package';
import { ROOT, run } from './editor/programs';

process.env.COPPICE_VSIX = await packageExtension();

async function inOrder(...scripts: string[]): Promise<void> {
  for (const script of scripts) {
    const start = performance.now();
    await run('npm', ['run', '--silent', script], { cwd: ROOT });
    console.log(`${script} took ${Math.round((performance.now() - start) / 1000)} s.`);
  }
}

// Each of these keeps one core busy, and the rest keep all.
await Promise.all([inOrder('lint', 'types'), inOrder('test:install', 'test:editor', 'test:sqlite')]);
await inOrder('test:unit', 'test:e2e', ...process.argv.slice(2));

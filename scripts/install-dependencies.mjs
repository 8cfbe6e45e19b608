// Installs node_modules when it is missing or stale, so it may use nothing but Node.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const { packages } = read('package-lock.json');

const isInstalled = (name) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && read(manifest).version === packages[`node_modules/${name}`].version;
};

const { dependencies, devDependencies } = packages[''];
if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // `npm install --global GIT_URL` passes its `--global` on to the build. The build then gets no
  // dependencies, and without `--install-links` npm leaves only a link to a clone that it deletes.
  if (process.env.npm_config_global === 'true' && process.env.npm_config_install_links !== 'true') {
    console.error('To install Coppice globally from its sources, add --install-links to the npm command.');
    process.exit(1);
  }
  const here = '--global=false --location=project --prefix=.';
  execSync(`npm ci ${here} --include=dev --ignore-scripts --no-audit --no-fund`, { stdio: 'inherit' });
}

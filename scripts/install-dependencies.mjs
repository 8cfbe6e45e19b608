// Runs before `npm start` and `npm test`, so it may use nothing but Node.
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
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}

// Starts an export and never finishes it: HOME OUT.
import { save } from '../../../src/engine/export/save';
import { Home } from '../../../src/store/home';

const [home, out] = process.argv.slice(2);

async function* chunks() {
  yield 'the first half';
  console.log('stalled');
  await new Promise((resolve) => setTimeout(resolve, 600_000));
}
await save(new Home(home), out, chunks(), true);

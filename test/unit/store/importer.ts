// Imports a file, and prints what came of it: HOME FILE.
import { importFile } from '../../../src/ingest/import/import';
import { SessionStore } from '../../../src/sessions/session-store';
import { Home } from '../../../src/store/home';

const [home, file] = process.argv.slice(2);
const outcome = importFile(new SessionStore(new Home(home), 'a test'), file);
console.log(await outcome.then(([{ turns }]) => `${turns} turn`, String));

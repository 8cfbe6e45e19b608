// The program that is installed as the hook. It lies in the `hook` folder of the store that it writes to.
import { dirname } from 'node:path';
import { Home } from '../../store/home';
import { headStart } from './head-start';
import { respond } from './respond';

void respond(new Home(dirname(__dirname)), headStart);

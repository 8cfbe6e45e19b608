import { errorCode } from '../tree/errors';

/** An agent waits for the hook around each of its commands, so nothing else is loaded for it. */
async function answerHook(): Promise<void> {
  const [{ respond }, { Home }] = await Promise.all([
    import('../workspace/hook/respond'),
    import('../store/home'),
  ]);
  await respond(new Home());
}

async function runCommand(): Promise<void> {
  const [{ programFor }, { EXIT, fail }] = await Promise.all([import('./program'), import('./failure')]);
  // A reader such as `head` may leave before the output ends.
  process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? EXIT.done : EXIT.failed));
  await (await programFor(process.argv[2])).parseAsync().catch(fail);
}

void (process.argv.length === 3 && process.argv[2] === 'hook' ? answerHook() : runCommand());

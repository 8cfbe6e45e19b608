// The next steps that an outcome offers: what each is called, and what taking it does.
import type { Offer, Place, Result } from '../sessions/commands';
import type { Actions } from './actions';

export function offerName(offer: Offer): string {
  switch (offer.type) {
    case 'confirm':
      return 'Confirm';
    case 'bring-files':
      return 'Bring files along';
    case 'carry-summary':
      return 'Carry a summary along';
    case 'undo-files':
      return 'Undo';
    case 'stop':
      return 'Stop the reply';
    case 'take-over':
      return 'Take over';
    case 'fork':
      return 'Fork';
    case 'fork-here':
      return 'Fork into this folder';
    case 'send':
      return offer.title;
    case 'ask-again':
      return 'Ask again there';
  }
}

export async function acceptOffer(
  actions: Actions,
  offer: Offer,
  offeredAt: Place,
): Promise<Result | undefined> {
  const { desk } = actions;
  const { sessionId, entryId } = offeredAt;
  const ifStillAt = async (
    leafId: string | null,
    work: () => Promise<Result | undefined>,
  ): Promise<Result | undefined> => {
    const checked = await desk.run({ type: 'disarm' }, { shown: { sessionId, leafId } });
    return checked.type === 'failed' ? checked : work();
  };

  switch (offer.type) {
    case 'confirm':
      return actions.run(offer);
    case 'ask-again':
      return actions.run({
        type: 'resume',
        target: offer.sessionId,
        draft: { text: offer.prompt, send: true },
      });
    case 'stop': {
      const run = [...desk.runs].find(({ session }) => session.id === sessionId);
      run?.stop();
      await run?.ended;
      return { type: 'done', message: run ? 'Stopped the reply.' : 'The reply has ended already.' };
    }
    case 'bring-files':
      return ifStillAt(entryId, () => actions.restoreFiles('bring'));
    case 'undo-files':
      return ifStillAt(entryId, () => actions.restoreFiles('undo'));
    case 'carry-summary':
      return ifStillAt(entryId, () => actions.send(`/carry ${offer.fromId}`));
    case 'send':
      return ifStillAt(entryId, () => actions.send(`/${offer.command}`));
    // These are about the session, which may have grown since.
    case 'fork':
    case 'fork-here':
      return ifStillAt(desk.leafId, () => actions.run({ type: 'fork', here: offer.type === 'fork-here' }));
    case 'take-over':
      return ifStillAt(desk.leafId, () => actions.takeOver());
  }
}

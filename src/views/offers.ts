import type { Offer } from '../sessions/commands';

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

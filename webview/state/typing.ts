// What is typed outside the tree and the text fields goes to the prompt box.

export const PROMPT_BOX = 'prompt-box';

const PRESSED_BY_SPACE = 'button, summary, select, input, vscode-button, [role="button"]';

/** What was last clicked, until Tab moves on. It has the focus, but shows no sign of that. */
let clicked: EventTarget | null = null;

export const onPointerDown = ({ target }: PointerEvent): void => void (clicked = target);

/** The box takes the focus before the key has its effect, and so gets the key. */
export function sendToPrompt(event: KeyboardEvent, target: Element): void {
  if (event.key === 'Tab') clicked = null;
  const control = event.key === ' ' ? target.closest(PRESSED_BY_SPACE) : null;
  if (!isTyping(event) || (control && !(clicked instanceof Node && control.contains(clicked)))) return;
  const box = document.getElementById(PROMPT_BOX);
  if (!(box instanceof HTMLTextAreaElement)) return;
  box.focus();
  // A selection that was left there is out of sight, and is not to be typed over.
  box.setSelectionRange(box.selectionEnd, box.selectionEnd);
}

/** Accents and input methods start with a key that has no character. AltGr counts as Ctrl and Alt on Windows. */
function isTyping({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (metaKey || (ctrlKey && !altKey)) return key === 'v';
  return [...key].length === 1 || key === 'Dead' || key === 'Process';
}

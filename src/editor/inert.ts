// The editor finds markup in places that look like plain text. These keep a conversation's text as text.

/** Notifications and dialogs turn `[text](target)` into a link, `command:` ones too. */
export const forMessage = (text: string): string => text.replaceAll('](', '] (').replaceAll('`', '');

/** Pickers and the status bar turn `$(name)` into an icon. */
export const forLabel = (text: string): string => text.replaceAll('$(', '\\$(');

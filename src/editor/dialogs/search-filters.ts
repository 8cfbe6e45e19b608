import { basename } from 'node:path';
import * as vscode from 'vscode';
import { KNOWN_AGENTS } from '../../formats/agents';
import { relativeTo } from '../../tree/calls';
import { forLabel } from '../inert';
import type { Window } from '../window/window';
import { type Choice, choose, heading } from './choose';

export const FILTER_BUTTON = { iconPath: new vscode.ThemeIcon('filter'), tooltip: 'Add a Filter' };

/** A filter as it is typed, which each choice shows, so that the picker teaches its own shortcut. */
export function pickFilter({ engine }: Window): Promise<string | undefined> {
  const { workspace } = engine.host;
  const filter = (label: string, name: string, value: string): Choice<string> => {
    const typed = `${name}:${/\s/.test(value) ? `"${value}"` : value}`;
    return { label: forLabel(label), description: forLabel(typed), value: typed };
  };
  const file = vscode.window.activeTextEditor?.document.uri.fsPath;
  return choose('Search only in', 'Project, file, date or agent', [
    ...(workspace ? [filter('This project', 'project', '.')] : []),
    ...(file ? [filter(`Turns that touched ${basename(file)}`, 'file', relativeTo(workspace, file))] : []),
    heading('Date'),
    filter('Today', 'since', 'today'),
    filter('The last week', 'since', '7d'),
    filter('The last month', 'since', '30d'),
    filter('Over a month ago', 'until', '30d'),
    heading('Agent'),
    filter('Coppice', 'agent', 'coppice'),
    ...KNOWN_AGENTS.map(({ agent, name }) => filter(name, 'agent', agent)),
  ]);
}

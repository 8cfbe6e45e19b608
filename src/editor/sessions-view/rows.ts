// How the Sessions view draws its elements.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { count, previewOf } from '../../tree/text';
import { describe, shortTitle, withDepth } from './item';
import type { Element } from './sections';

export type { Element };

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const LINK = new vscode.ThemeColor('textLink.foreground');
const ICON_COLOURS: Partial<Record<string, vscode.ThemeColor>> = {
  'bell-dot': new vscode.ThemeColor('list.warningForeground'),
  error: new vscode.ThemeColor('list.errorForeground'),
  'circle-filled': LINK,
};

export function rowOf(element: Element): vscode.TreeItem {
  if ('children' in element) {
    const { key, name, folder, sessions, isClosed } = element;
    return {
      id: `group ${key} ${isClosed}`,
      label: name,
      // Two projects may have one name.
      description: [sessions.toLocaleString('en-US'), ...(folder ? [previewOf(dirname(folder))] : [])].join(
        ' · ',
      ),
      tooltip: `${folder ?? name} · ${count(sessions, 'session')}`,
      collapsibleState: isClosed ? Collapsed : Expanded,
    };
  }
  if ('hidden' in element) {
    return {
      id: `more ${element.key}`,
      label: 'Show more',
      description: count(element.hidden, `older ${element.noun}`),
      iconPath: new vscode.ThemeIcon('ellipsis'),
      command: { command: 'coppice.sessions.more', title: 'Show More', arguments: [element] },
    };
  }
  const { id, title, icon, forks, stored, isCurrent } = element;
  const label = shortTitle(element);
  return {
    // The editor remembers by id whether an item was open, and one with no forks was not.
    id: `${id} ${forks.length > 0}`,
    label: isCurrent ? { label, highlights: [[0, label.length]] } : label,
    accessibilityInformation: { label: `${title}, ${describe(element)}` },
    description: describe(element),
    tooltip: `${title}\n${describe(element)}\nId for the command line: ${id}`,
    iconPath: new vscode.ThemeIcon(icon, ICON_COLOURS[icon] ?? (isCurrent ? LINK : undefined)),
    collapsibleState: forks.length > 0 ? Expanded : None,
    contextValue: [
      stored ? 'stored' : 'found',
      stored?.pinned ? 'pinned' : 'loose',
      stored?.archived ? 'archived' : 'listed',
    ].join(' '),
    command: { command: 'coppice.sessions.open', title: 'Open', arguments: [element] },
  };
}

/** Differs when a row, or a fork under it, would be drawn differently. */
export function appearanceOf(element: Element): unknown {
  if ('hidden' in element) return element.hidden;
  if ('children' in element) return [element.key, element.sessions, element.isClosed];
  return withDepth([element]).map(({ item, depth }) => [
    depth,
    item.id,
    item.title,
    item.icon,
    item.stored?.pinned,
    describe(item),
  ]);
}

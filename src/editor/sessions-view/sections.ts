// How the Sessions view is divided, and how much of each part is drawn.
import { basename } from 'node:path';
import { count, previewOf } from '../../tree/text';
import { type Group, type SessionItem, withDepth } from './item';

export const OTHER_WORKSPACES = 'Other workspaces';
/** So few that the next heading is in sight. */
export const FIRST_PAGE = 20;

/** A group, or a project in one. */
export interface Section {
  key: string;
  name: string;
  folder?: string;
  sessions: number;
  children: (Section | SessionItem)[];
  /** Shown closed at first. */
  isClosed: boolean;
  /** The window is in one of its sessions. */
  isCurrent: boolean;
}

/** Stands for the children of a section that are not drawn yet. */
export interface More {
  key: string;
  hidden: number;
  noun: 'session' | 'project';
}

export type Element = Section | SessionItem | More;

export function sectionsOf(groups: Group[]): Section[] {
  return groups.map(({ name, items, isClosed }) => ({
    ...sectionOf(name, name, items),
    isClosed,
    children: name === OTHER_WORKSPACES ? projectsOf(items) : items,
  }));
}

/** The first `length` of a section, and where the window is. */
export function pageOf({ key, children }: Section, length: number): Element[] {
  const page = children.filter((child, index) => index < length || child.isCurrent);
  const hidden = children.length - page.length;
  const noun = children.some((child) => 'children' in child) ? 'project' : 'session';
  return hidden > 0 ? [...page, { key, hidden, noun }] : page;
}

/** Stands above the list whenever that is not all there is. */
export function messageOf(agentName: string | undefined, unread: number): string | undefined {
  const filter = agentName && `Only sessions of ${agentName}.`;
  const progress = unread > 0 && `Still reading: ${count(unread, 'file')} to go…`;
  return [filter, progress].filter(Boolean).join(' ') || undefined;
}

/** In the order of their first sessions. An account's chats have no folder, and go under their agent. */
function projectsOf(items: SessionItem[]): Section[] {
  const byPlace = new Map<string, SessionItem[]>();
  for (const item of items) {
    const place = item.workspace ?? item.agentName;
    if (!byPlace.get(place)?.push(item)) byPlace.set(place, [item]);
  }
  return [...byPlace].map(([place, items]) => {
    const project = sectionOf(`project ${place}`, previewOf(basename(place) || place), items);
    return {
      ...project,
      folder: items[0]?.workspace ?? undefined,
      isClosed: byPlace.size > 1 && !project.isCurrent,
    };
  });
}

function sectionOf(key: string, name: string, children: SessionItem[]): Omit<Section, 'isClosed'> {
  const all = withDepth(children);
  return { key, name, children, sessions: all.length, isCurrent: all.some(({ item }) => item.isCurrent) };
}

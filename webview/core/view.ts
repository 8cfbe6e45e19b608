import type { CopyPane } from '../../src/api/page/views';
import type { Viewport } from './camera';
import type { Filter, Style } from './filters';

/** What covers the conversation. */
export type Pane =
  { type: 'context'; turnId?: string } | { type: 'compare'; left: string; right: string } | CopyPane;

/** How the user left the page. */
export interface Saved {
  sessionId: string | undefined;
  leafId: string | null | undefined;
  spineId: string | undefined;
  filter: Filter;
  opened: string[];
  unfolded: boolean;
  selectedId: string | null;
  viewedId: string | undefined;
  treeShare: number;
  style: Style | null;
  pane: Pane | null;
  query: string;
  viewport: Viewport | null;
}

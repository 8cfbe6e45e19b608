import { countLines } from '../../engine/files/line-counts';
import { describeOmissions, type FileLine, writeMarkdown } from '../../formats/markdown';
import type { Session } from '../../sessions/session';
import { relativeTo } from '../../tree/calls';
import { statusOf } from '../../tree/file-change';
import { netChanges, pathsChangedIn } from '../../tree/files';
import { type Node, pathTo } from '../../tree/turns';
import type { Rendered } from './share';

/** The branch that the copy's leaf ends. */
export async function asMarkdown(copy: Session): Promise<Rendered> {
  const { tree, header } = copy;
  const path = pathTo(tree.leaf);
  const turns: Node[][] = [];
  for (const node of path) {
    if (node.head.type === 'prompt' || turns.length === 0) turns.push([]);
    turns.at(-1)?.push(node);
  }
  const filesByEnd = new Map<string | undefined, FileLine[]>();
  for (const nodes of turns) filesByEnd.set(nodes.at(-1)?.head.id, await filesIn(copy, nodes));

  const story = {
    title: tree.title,
    folder: header.workspace,
    entries: await copy.read(path),
    files: await filesIn(copy, path),
    filesByEnd,
  };
  return { text: [...writeMarkdown(story)].join(''), notes: describeOmissions(story) };
}

async function filesIn({ tree, blobs, header }: Session, nodes: Node[]): Promise<FileLine[]> {
  const differences = new Map(netChanges(tree, nodes).map((it) => [it.path, it]));
  const files: FileLine[] = [];
  for (const path of pathsChangedIn(tree, nodes)) {
    const difference = differences.get(path);
    const known = difference && { status: statusOf(difference), lines: await countLines(blobs, difference) };
    files.push({ path: relativeTo(header.workspace, path), ...known });
  }
  return files;
}

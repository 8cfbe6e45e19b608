// Keeping a session stores its agent's own bytes, packed. The copies read like the files that they were made of.
import { existsSync, statSync } from 'node:fs';
import { type FileHandle, open, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { FileState, FoundSession } from '../../formats/finder';
import { formatOf } from '../../formats/formats';
import type { Chunks } from '../../formats/source/chunks';
import { stateOf } from '../../formats/source/file-state';
import { contentOf } from '../../formats/source/unpack';
import { ensureFolder, PRIVATE_FILE, writeAt, writeWhole } from '../../store/durable';
import type { Home } from '../../store/home';
import {
  asFrames,
  contentIn,
  contentSizeOf,
  type Frame,
  FRAME_BYTES,
  framesIn,
  packed,
  unpackFrame,
} from '../../store/packed';
import { DAY_MS } from '../../tree/durations';
import { ifMissing } from '../../tree/errors';
import { importedSessionId } from '../import/ids';

/** Small frames compress badly, so a file with more than this many is written afresh. */
const MOST_SMALL_FRAMES = 16;
const LONGEST_NAME = 200;
const LATE_MS = DAY_MS;

export const canBeKept = ({ agent }: FoundSession): boolean =>
  formatOf(agent)?.finder?.sideFiles !== undefined;

export const keptPathOf = (home: Home, { agent, id, path }: FoundSession): string =>
  join(home.keptFolder(importedSessionId(agent, id), agent), basename(path, '.zst'));

/** A copy has its source's time once it has all of it. */
export function hasAll(copy: string, source: { updatedAt: number } | undefined): boolean {
  const time = statSync(copy, { throwIfNoEntry: false })?.mtimeMs;
  return time !== undefined && Math.abs(time - (source?.updatedAt ?? time)) < 0.01;
}

/** `onRewritten` is called before a copy is replaced that has something which its source has lost. */
export async function keepFiles(
  home: Home,
  found: FoundSession,
  onRewritten?: (copy: string) => Promise<unknown>,
): Promise<void> {
  const [copy, sideFiles] = [keptPathOf(home, found), formatOf(found.agent)?.finder?.sideFiles];
  const named = new Set<string>();
  let tail = '';
  const look = (chunk: Buffer): void => {
    if (!sideFiles?.pattern) return;
    const text = tail + chunk.toString('latin1');
    for (const [, name = ''] of text.matchAll(sideFiles.pattern)) named.add(name);
    tail = text.slice(-LONGEST_NAME);
  };
  // After a kill, what the copy has already may name side files that were never reached.
  const isInterrupted = existsSync(unfinishedMark(copy));
  await ensureFolder(dirname(copy));
  await writeFile(unfinishedMark(copy), '', { mode: PRIVATE_FILE });
  await copyLog(found.path, copy, look, onRewritten);
  for await (const chunk of isInterrupted ? contentIn(copy) : []) look(chunk);

  for (const [name, side] of (await sideFiles?.find(found.path, [...named])) ?? []) {
    const path = join(dirname(copy), name);
    if (typeof side === 'string') await keepSideFile(side, path);
    else await writeWhole(path, packed([side]));
  }
  await rm(unfinishedMark(copy));
  await date(copy, found);
}

/** A subagent in the background may write on after its parent's last line. Returns whether one has. */
export async function keepLateSideFiles(home: Home, found: FoundSession): Promise<boolean> {
  const copy = keptPathOf(home, found);
  const lookedAt = statSync(copy).ctimeMs;
  if (lookedAt - found.updatedAt > LATE_MS) return false;
  let hasGrown = false;
  for (const [path, side] of (await keptSideFiles(copy, found)).sides)
    if (await keepSideFile(side, path)) hasGrown = true;
  // This sets its ctime, and so ends the looking.
  if (Date.now() - found.updatedAt > LATE_MS) await date(copy, found);
  return hasGrown;
}

/** Replaces damaged copies, as far as the agent still has their sources. */
export async function copyAgain(home: Home, found: FoundSession, damaged: string[]): Promise<void> {
  const copy = keptPathOf(home, found);
  for (const [path, side] of (await keptSideFiles(copy, found)).sides)
    if (damaged.includes(path)) await rm(path).then(() => keepSideFile(side, path));
  if (damaged.includes(copy)) await rm(copy).then(() => keepFiles(home, found));
}

/** The copy of a log, if it or a side file's has something that the agent's own files no longer have. */
export async function copyWithMore(home: Home, id: string, path: string): Promise<string | undefined> {
  const kept = (await home.keptFolders()).find((it) => it.id === id);
  const copy = kept && join(kept.path, basename(path, '.zst'));
  if (!kept || !copy || copy === path || !existsSync(copy)) return undefined;
  const { named, sides } = await keptSideFiles(copy, { agent: kept.agent, path });
  const stillNamed = new Set(sides.map(([name]) => basename(name)));
  if (named.some((name) => !stillNamed.has(basename(name)))) return copy;
  for (const [each, source] of [[copy, path] as const, ...sides]) if (await isCut(source, each)) return copy;
  return undefined;
}

/** The copies of a log's side files, and by each, its source. Their names tell which, with no reading of the log. */
async function keptSideFiles(
  copy: string,
  { agent, path }: Pick<FoundSession, 'agent' | 'path'>,
): Promise<{ named: string[]; sides: [copy: string, side: string][] }> {
  const sideFiles = formatOf(agent)?.finder?.sideFiles;
  const idIn = (name: string): string | undefined => sideFiles?.inName?.exec(name)?.[1];
  const names = sideFiles?.inName ? await readdir(dirname(copy), { recursive: true }) : [];
  const named = names.filter((name) => name !== basename(copy) && idIn(name));
  const ids = named.flatMap((name) => idIn(name) ?? []);
  const found = ids.length > 0 ? await sideFiles?.find(path, ids) : undefined;
  const sides = [...(found ?? [])].flatMap(([name, side]): [string, string][] =>
    typeof side === 'string' ? [[join(dirname(copy), name), side]] : [],
  );
  return { named, sides };
}

async function isCut(source: string, copy: string): Promise<boolean> {
  const bytes = source.endsWith('.zst') ? undefined : stateOf(source)?.bytes;
  return bytes !== undefined && existsSync(copy) && bytes < (await contentSizeOf(copy));
}

/** Returns whether it copied anything. One that has lost some of its content leaves its copy as it is. */
async function keepSideFile(side: string, copy: string): Promise<boolean> {
  const state = stateOf(side);
  if (!state || hasAll(copy, state)) return false;
  const isWhole = !(await isCut(side, copy));
  if (isWhole) await copyLog(side, copy);
  await date(copy, state);
  return isWhole;
}

const unfinishedMark = (copy: string): string => `${copy}.unfinished`;

const date = (path: string, { updatedAt }: FileState): Promise<void> =>
  utimes(path, new Date(), updatedAt / 1000);

async function copyLog(
  source: string,
  copy: string,
  look?: (chunk: Buffer) => void,
  onRewritten?: (copy: string) => Promise<unknown>,
): Promise<void> {
  async function* bytesFrom(start: number): Chunks {
    for await (const chunk of bytesOf(source, start)) {
      look?.(chunk);
      yield chunk;
    }
  }
  const file = await open(copy, 'r+').catch(ifMissing);
  try {
    const frames = file ? await soundFrames(file) : [];
    const [first, last] = [frames[0], frames.at(-1)];
    const hasOnlyGrown = first && last && (await holds(source, first)) && (await holds(source, last));
    if (last && !hasOnlyGrown) await onRewritten?.(copy);
    if (file && last && hasOnlyGrown && frames.length <= last.end / FRAME_BYTES + MOST_SMALL_FRAMES) {
      await file.truncate(last.to);
      let at = last.to;
      for await (const frame of asFrames(bytesFrom(last.end))) {
        await writeAt(file, frame, at);
        at += frame.length;
      }
      return await file.datasync();
    }
  } finally {
    await file?.close();
  }
  await writeWhole(copy, packed(bytesFrom(0)));
}

/** A power cut may have spoilt the last. */
async function soundFrames(file: FileHandle): Promise<Frame[]> {
  const frames = framesIn(file);
  const last = frames.at(-1);
  if (last && !(await unpackFrame(file, last))) frames.pop();
  return frames;
}

async function holds(source: string, { start, end, sum }: Frame): Promise<boolean> {
  let [crc, left] = [0, end - start];
  for await (const chunk of bytesOf(source, start)) {
    crc = crc32(chunk.subarray(0, left), crc);
    if ((left -= chunk.length) <= 0) break;
  }
  return left <= 0 && crc === sum;
}

/** Unpacked, since Codex compresses a log that has been at rest. */
async function* bytesOf(path: string, start: number): Chunks {
  if (!path.endsWith('.zst')) return void (yield* contentIn(path, start));
  for await (const part of (await contentOf(path)).parts()) {
    for await (const chunk of part) {
      if (start < chunk.length) yield chunk.subarray(start);
      start = Math.max(0, start - chunk.length);
    }
  }
}

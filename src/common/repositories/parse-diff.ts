// Reads git's diff output, on the host and inside a sandbox alike.
import { DIFF_LIMITS, type Diff, type DiffFile, type DiffHunk } from '../runs/diff.ts';

/** The options of `git diff` whose output `parseDiff` reads. They also turn off programs named by config. */
export const DIFF_OPTIONS = [
  '--raw',
  '--numstat',
  '--patch',
  '-z',
  '--find-renames',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--submodule=short',
] as const;

const RAW_RECORD =
  /:(?<oldMode>\d+) (?<newMode>\d+) \w+ \w+ (?:R\d+\0(?<from>[^\0]+)|(?<letter>[A-Z])\d*)\0(?<path>[^\0]+)\0/gy;
const COUNT_RECORD = /(?<added>\d+|-)\t(?<deleted>\d+|-)\t(?:\0[^\0]+\0)?[^\0]+\0/gy;
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;

/**
 * `cut` says that reading stopped early, as it should past `DIFF_LIMITS.totalBytes`. Names and counts come
 * first in the output, so the files that it did not reach lack only their hunks.
 */
export function parseDiff(output: string, cut: boolean): Diff {
  const records = [...output.matchAll(RAW_RECORD)];
  const afterRecords = output.slice(endOf(records));
  const counts = [...afterRecords.matchAll(COUNT_RECORD)];
  const patches = afterRecords.slice(endOf(counts) + 1).split(/(?<=\n)(?=diff --git )/);
  if (cut) patches.pop();

  const files = records.slice(0, DIFF_LIMITS.files).map((record, index) => {
    // Git shows a change of type, such as a file that became a link, as a removal and an addition.
    const sections = patches.splice(0, record.groups?.letter === 'T' ? 2 : 1);
    return fileOf({ ...record.groups, ...counts[index]?.groups }, sections);
  });
  const total = (field: string): number =>
    counts.reduce((sum, count) => sum + (Number(count.groups?.[field]) || 0), 0);
  return {
    stats: { files: records.length, additions: total('added'), deletions: total('deleted') },
    files,
    truncated: records.length > files.length,
  };
}

function endOf(matches: RegExpExecArray[]): number {
  const last = matches.at(-1);
  return last ? last.index + last[0].length : 0;
}

function fileOf(fields: Record<string, string | undefined>, sections: string[]): DiffFile {
  const { path = '', from, letter, oldMode = null, newMode = null, added, deleted } = fields;
  const tooLarge = sections.length === 0 || sections.some((text) => text.length > DIFF_LIMITS.fileBytes);
  return {
    path,
    oldPath: from ?? null,
    status: statusOf(letter),
    oldMode: letter === 'A' ? null : oldMode,
    newMode: letter === 'D' ? null : newMode,
    additions: Number(added) || 0,
    deletions: Number(deleted) || 0,
    omitted: added === '-' ? 'binary' : tooLarge ? 'too_large' : null,
    hunks: tooLarge ? [] : sections.flatMap(hunksOf),
  };
}

function statusOf(letter: string | undefined): DiffFile['status'] {
  if (letter === undefined) return 'renamed';
  if (letter === 'A') return 'added';
  return letter === 'D' ? 'deleted' : 'modified';
}

function hunksOf(section: string): DiffHunk[] {
  const hunks: DiffHunk[] = [];
  for (const line of section.split('\n').slice(0, -1)) {
    const header = HUNK_HEADER.exec(line);
    if (!header) {
      hunks.at(-1)?.lines.push(line);
      continue;
    }
    const [, oldStart, oldLines = 1, newStart, newLines = 1, heading = ''] = header;
    hunks.push({
      oldStart: Number(oldStart),
      oldLines: Number(oldLines),
      newStart: Number(newStart),
      newLines: Number(newLines),
      heading,
      lines: [],
    });
  }
  return hunks;
}

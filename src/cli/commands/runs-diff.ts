import type { Diff, DiffFile } from '../../common/runs/diff.ts';
import { printable } from '../output.ts';

const OMISSIONS = { binary: 'Binary file; not shown.', too_large: 'Too large to show.' };

/** A unified diff for reading. An agent wrote its text, so control characters other than tabs are replaced. */
export function diffText({ files, stats, truncated }: Diff): string {
  const rest = truncated ? [`And ${stats.files - files.length} more files.`] : [];
  const lines = [...files.flatMap(linesOf), ...rest];
  return lines.map((line) => `${line.split('\t').map(printable).join('\t')}\n`).join('');
}

function linesOf({ path, oldPath, oldMode, newMode, omitted, hunks }: DiffFile): string[] {
  const modeChange = oldMode && newMode && oldMode !== newMode;
  return [
    `--- ${oldMode ? `a/${oldPath ?? path}` : '/dev/null'}`,
    `+++ ${newMode ? `b/${path}` : '/dev/null'}`,
    ...(modeChange ? [`Mode ${oldMode} became ${newMode}.`] : []),
    ...(omitted ? [OMISSIONS[omitted]] : []),
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, heading, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ ${heading}`.trimEnd(),
      ...lines,
    ]),
  ];
}

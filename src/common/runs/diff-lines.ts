import type { Diff, DiffFile } from './diff.ts';

const OMISSIONS = { binary: 'Binary file; not shown.', too_large: 'Too large to show.' };

/** A unified diff for reading. */
export function diffLines({ files, stats, truncated }: Diff): string[] {
  const rest = truncated ? [`And ${stats.files - files.length} more files.`] : [];
  return [...files.flatMap(linesOf), ...rest];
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

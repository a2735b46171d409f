import type { Diff } from '../../common/runs/diff.ts';
import { diffLines } from '../../common/runs/diff-lines.ts';
import { printable } from '../output.ts';

/** An agent wrote its text, so control characters other than tabs are replaced. */
export function diffText(diff: Diff): string {
  return diffLines(diff)
    .map((line) => `${line.split('\t').map(printable).join('\t')}\n`)
    .join('');
}

import { MAX_NAME_LENGTH } from '../../common/operations/fields.ts';
import { RUN_BRANCH_PREFIX } from '../../common/repositories/refs.ts';

const MAX_SLUG_LENGTH = 32;
const ID_DIGITS = 6;

/** The task's first line, as far as it fits in a name. */
export function titleOf(task: string): string {
  const [firstLine = ''] = task.trimStart().split(/[\r\n]/, 1);
  const title = firstLine.replace(/\p{Cc}/gu, ' ').trim() || 'Untitled run';
  if (title.length <= MAX_NAME_LENGTH) return title;
  return `${title.slice(0, MAX_NAME_LENGTH - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

/** The title's first words, in letters that any shell and file system takes, and the random end of the id. */
export function branchOf(title: string, runId: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['run'];
  const whole = words.join('-');
  const lastBreak = `${whole}-`.lastIndexOf('-', MAX_SLUG_LENGTH);
  const slug = whole.slice(0, lastBreak === -1 ? MAX_SLUG_LENGTH : lastBreak);
  return `${RUN_BRANCH_PREFIX}${slug}-${runId.slice(-ID_DIGITS)}`;
}

import { shortened } from '../../common/words.ts';

const LONGEST_NAME = 60;

/** What a client calls itself, as one short line without the invisible characters that could disguise it. */
export function clientName(claimed: unknown): string {
  const line = typeof claimed === 'string' ? claimed.replace(/[\p{C}\s]+/gu, ' ').trim() : '';
  return shortened(line, LONGEST_NAME) || 'Unnamed client';
}

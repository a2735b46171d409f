// What a schema's complaints are called, on the server and on the command line.
import type * as z from 'zod';

const KINDS: Record<string, string> = {
  array: 'a list',
  object: 'an object',
  record: 'an object',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function bound(
  side: 'least' | 'most',
  limit: number | bigint,
  issue: { origin: string; inclusive?: boolean },
): string {
  const unit = UNITS[issue.origin];
  if (unit) return `must have at ${side} ${limit} ${unit}${limit === 1 ? '' : 's'}`;
  if (issue.inclusive) return `must be at ${side} ${limit}`;
  return `must be ${side === 'least' ? 'more' : 'less'} than ${limit}`;
}

/** For `safeParse`. A schema's own message comes first, and what is not named here keeps the library's. */
export const IN_PLAIN_WORDS: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue): string | undefined {
    if (issue.code === 'too_small') return bound('least', issue.minimum, issue);
    if (issue.code === 'too_big') return bound('most', issue.maximum, issue);
    if (issue.code !== 'invalid_type') return undefined;
    if (issue.input === undefined) return 'is required';
    return issue.expected in KINDS ? `must be ${KINDS[issue.expected]}` : undefined;
  },
};

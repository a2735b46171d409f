import { AetherError, messageOf } from '../../common/errors.ts';
import { type Dialect, tokenize } from '../../common/sql/lexer.ts';
import { nameOf } from '../../common/sql/names.ts';
import type { Statement } from '../../common/sql/statements.ts';

/** An error's message, to end a sentence with. */
export function reasonOf(error: unknown): string {
  return messageOf(error).trim().replace(/\.$/, '');
}

/** Where a statement first spells a name, for databases that say which name is unknown but not where. */
export function offsetOfName({ text }: Statement, name: string | undefined, dialect: Dialect): number {
  const lastPart = name?.split('.').at(-1)?.toLowerCase();
  if (!lastPart) return 0;
  return tokenize(text, dialect).find((token) => nameOf(token) === lastPart)?.start ?? 0;
}

export function refusal({ start }: Statement, message: string, remedy?: string): AetherError {
  return new AetherError('query_failed', message, { remedy, details: { position: start } });
}

const READING = new Set([
  'select',
  'with',
  'values',
  'table',
  '(',
  'show',
  'describe',
  'desc',
  'explain',
  'use',
]);

/** For databases whose own read-only mode lets some statements through, or that have none. */
export function refuseUnlessReading(statement: Statement): void {
  const [verb = ''] = statement.keywords;
  if (READING.has(verb)) return;
  const what = /^\w+$/.test(verb) ? verb.toUpperCase() : 'This statement';
  throw refusal(statement, `${what} cannot run read-only.`);
}

export function leftOpen(): AetherError {
  return new AetherError(
    'query_failed',
    'The SQL left a transaction open, so its changes were rolled back.',
    {
      remedy: 'End it with COMMIT or ROLLBACK in the same query.',
    },
  );
}

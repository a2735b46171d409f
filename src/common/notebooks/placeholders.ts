// Which parameters a cell's code asks for.
import { membersIn } from '../javascript/members.ts';
import { parameterNameOf } from '../parameters/values.ts';
import { placeholdersIn } from '../sql/binding.ts';
import type { Dialect } from '../sql/lexer.ts';
import type { Parameters } from '../sql/parameter.ts';
import type { Cell } from './cell.ts';

type Code = Pick<Cell, 'kind' | 'source'>;

export function placeholdersOf({ kind, source }: Code, dialect: Dialect): string[] {
  if (kind === 'javascript') return [...membersIn(source, 'params')];
  return kind === 'sql' && source.includes('{{') ? placeholdersIn(source, dialect) : [];
}

/** The values that a cell may use. For SQL these can be too many: only its dialect says what is a comment. */
export function valuesFor({ kind, source }: Code, values: Parameters): Parameters {
  const asked = kind === 'javascript' ? membersIn(source, 'params') : undefined;
  const mayUse = (placeholder: string): boolean =>
    asked ? asked.has(parameterNameOf(placeholder)) : source.includes('{{') && source.includes(placeholder);
  return Object.fromEntries(Object.entries(values).filter(([placeholder]) => mayUse(placeholder)));
}

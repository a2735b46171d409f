import { quoteName, sqlNameOf } from '../../common/sql/names.ts';

/** Words that PostgreSQL reads as something else where DuckDB takes them for names. */
const SPECIAL = /^(user|grant|current_\w+|session_user|system_user|localtime\w*)$/;

/** A name as SQL must spell it, with quotes only where it needs them. */
export function spelled(name: string): string {
  return sqlNameOf(name) === name && !SPECIAL.test(name) ? name : quoteName(name);
}

export function selectAllFrom({ schema = 'public', name }: { schema?: string; name: string }): string {
  return `select *\nfrom ${schema === 'public' ? '' : `${spelled(schema)}.`}${spelled(name)}`;
}

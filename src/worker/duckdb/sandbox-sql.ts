import type { ResultFile } from '../../common/results/tasks.ts';
import { quoteName } from '../../common/sql/names.ts';
import { parquetSource, typedSql } from '../results/expressions.ts';
import { literal } from './database.ts';

/** Shows an input, from its copy at `path`, as a table. */
export function viewSql({ name, file }: { name: string; file: ResultFile }, path: string): string {
  const columns = file.columns.map(
    (column, index) => `${typedSql(column, index)} AS ${quoteName(column.name || `column_${index + 1}`)}`,
  );
  return `CREATE VIEW ${quoteName(name)} AS SELECT ${columns.join(', ')} FROM ${parquetSource(path)};`;
}

/** Shuts an instance off from every file that it has not been allowed, for good. */
export function lockingSql(spillPath: string, views: string): string {
  return `
    SET temp_directory = ${literal(spillPath)};
    SET allowed_configs = ['TimeZone', 'integer_division', 'default_null_order', 'default_collation'];
    SET enable_external_access = false;
    ${views}
    SET errors_as_json = true;
    SET lock_configuration = true`;
}

// Apart from the schemas, so that the web shell and `--help` can load it.
export const FILE_TYPES = ['csv', 'json', 'jsonl', 'parquet', 'xlsx'] as const;
export type FileType = (typeof FILE_TYPES)[number];

/** The types that a column of a file can be given. */
export const CHOSEN_TYPES = [
  'text',
  'integer',
  'decimal',
  'float',
  'boolean',
  'date',
  'timestamp',
  'timestamptz',
] as const;
export type ChosenType = (typeof CHOSEN_TYPES)[number];

export const TABLE_EXTENSIONS = ['.csv', '.tsv', '.json', '.jsonl', '.ndjson', '.parquet', '.xlsx', '.xlsm'];

/** What only a name can tell: one line of JSON Lines looks like JSON, and broken JSON like delimited text. */
export function fileTypeByName(fileName: string): FileType | undefined {
  if (/\.(jsonl|ndjson)$/i.test(fileName)) return 'jsonl';
  return /\.json$/i.test(fileName) ? 'json' : undefined;
}

/** It would pass for delimited text. */
export function isSqlFile(fileName: string): boolean {
  return /\.sql$/i.test(fileName);
}

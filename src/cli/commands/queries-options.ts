import type { FileSettings } from '../../common/results/file-settings.ts';
import type { ExportFormat } from '../../common/results/views.ts';
import type { Parameter } from '../../common/sql/parameter.ts';

export type Format = 'table' | ExportFormat;

export interface QueryOptions extends FileSettings {
  connector?: string;
  file?: [table: string | undefined, path: string][];
  table?: string[];
  param?: [name: string, value: Parameter][];
  limit?: number;
  format?: Format;
  output?: string;
  raw?: boolean;
  readOnly?: boolean;
}

// Spelled out, because the schemas that list them would slow `--help` down.
export const FORMATS: Format[] = ['table', 'csv', 'json', 'parquet', 'xlsx'];
export const PARAMETER_TYPES: Parameter['type'][] = ['text', 'number', 'boolean', 'date', 'timestamp'];

// A type that a person chose for a column: every value has to fit it, and none is rounded or dropped.
import type { ChosenType } from '../../common/results/file-types.ts';
import { shown } from '../csv/column-types.ts';
import { DateReading } from '../csv/dates.ts';
import { NumberReading, withoutExponent } from '../csv/numbers.ts';
import { BooleanReading, type ColumnType, type Reading } from '../csv/reading.ts';
import { type Unit, unreadable } from '../csv/records.ts';
import { decimalType } from '../duckdb/types.ts';

const BIGINT_DIGITS = 18;
const ZONE = /:\d\d(\.\d+)?(Z|[+-][\d:]+)$/;

const NAMES: Record<ChosenType, string> = {
  text: 'text',
  integer: 'an integer',
  decimal: 'a decimal number',
  float: 'a floating-point number',
  boolean: 'true or false',
  date: 'a date',
  timestamp: 'a timestamp without a time zone',
  timestamptz: 'a timestamp with a time zone',
};

/** Whoever asks for numbers wants `00417` to be 417. */
class PaddedNumberReading extends NumberReading {
  override read(text: string): string | undefined {
    return super.read(text.replace(/^([-+]?)0+(?=\d)|^\+/, '$1'));
  }
}

class FlagReading extends BooleanReading {
  override read(text: string): string | undefined {
    if (/^(true|t|yes|y|1)$/i.test(text)) return 'true';
    return /^(false|f|no|n|0)$/i.test(text) ? 'false' : undefined;
  }
}

/** Those of a column's readings that can give the type. */
export function narrowed(readings: Reading[], type: ChosenType): Reading[] {
  if (type === 'text') return [];
  if (type === 'boolean') return [new FlagReading()];
  if (type === 'date' || type.startsWith('timestamp'))
    return readings.filter((reading) => reading instanceof DateReading);
  return readings.flatMap((reading) =>
    reading instanceof NumberReading ? new PaddedNumberReading(reading.mark) : [],
  );
}

export function misfit(column: string, type: ChosenType, unit: Unit, place: number, text: string): Error {
  return unreadable(
    `Column ${shown(column)} has ${shown(text)} on ${unit} ${place}, which is not ${NAMES[type]}.`,
    'Choose another type for the column, or correct the file.',
    'types',
  );
}

/** Takes a column's values as its reading gives them, and learns what storing them needs. */
export class Fit {
  private wholeDigits = 1;
  private scale = 0;

  constructor(readonly type: ChosenType) {}

  /** Gives nothing for a value that the type would change. */
  take(value: string): string | undefined {
    switch (this.type) {
      case 'integer':
        return this.exact(withoutExponent(value).replace(/\.0+$/, ''), /^-?\d+$/);
      case 'decimal':
        return this.exact(withoutExponent(value), /^-?\d+(\.\d+)?$/);
      case 'float':
        return /^-?\d+$/.test(value) && Number(value).toFixed() !== value && value !== '-0'
          ? undefined
          : value;
      case 'date':
        return /^([\d-]{10})([ T]00:00:00(\.0+)?)?$/.exec(value)?.[1];
      case 'timestamp':
      case 'timestamptz':
        return ZONE.test(value) === (this.type === 'timestamptz') ? value : undefined;
      default:
        return value;
    }
  }

  private exact(number: string, form: RegExp): string | undefined {
    if (!form.test(number)) return undefined;
    const [whole = '', fraction = ''] = number.replace('-', '').split('.');
    this.wholeDigits = Math.max(this.wholeDigits, whole.length);
    this.scale = Math.max(this.scale, fraction.length);
    return number;
  }

  columnType(): ColumnType {
    const { type: kind, wholeDigits, scale } = this;
    if (kind === 'integer' && wholeDigits <= BIGINT_DIGITS) return { kind, storage: 'BIGINT' };
    if (kind === 'integer' || kind === 'decimal')
      return { kind, storage: decimalType(Math.max(wholeDigits, BIGINT_DIGITS - scale), scale) ?? 'VARCHAR' };
    if (kind === 'text') return { kind, storage: 'VARCHAR' };
    return { kind, storage: kind === 'float' ? 'DOUBLE' : kind.toUpperCase() };
  }
}

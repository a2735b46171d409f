import { asText, decimalStorage, type Storage } from '../sources/storage.ts';

const NUMERIC = 1700;
export const MONEY = 790;

/** By the type's OID, which is fixed for those that are built in. */
const STORAGE: Record<number, Storage> = {
  16: { kind: 'boolean', storage: 'BOOLEAN' },
  17: asText('binary', 'BLOB'),
  18: asText('text'),
  19: asText('text'),
  20: { kind: 'integer', storage: 'BIGINT' },
  21: { kind: 'integer', storage: 'SMALLINT' },
  23: { kind: 'integer', storage: 'INTEGER' },
  25: asText('text'),
  26: { kind: 'integer', storage: 'UINTEGER' },
  114: asText('json', 'JSON'),
  700: { kind: 'float', storage: 'FLOAT' },
  701: { kind: 'float', storage: 'DOUBLE' },
  [MONEY]: asText('decimal'),
  1042: asText('text'),
  1043: asText('text'),
  1082: { kind: 'date', storage: 'DATE' },
  1083: { kind: 'time', storage: 'TIME' },
  1114: { kind: 'timestamp', storage: 'TIMESTAMP' },
  1184: { kind: 'timestamptz', storage: 'TIMESTAMPTZ' },
  1186: asText('interval', 'INTERVAL'),
  1266: asText('time', 'TIMETZ'),
  2950: asText('other', 'UUID'),
  3802: asText('json', 'JSON'),
};

/** A numeric's modifier packs its precision above its scale. A negative scale reads as too large, and so gives text. */
function numericStorage(modifier: number): Storage {
  const precision = (modifier - 4) >> 16;
  const scale = (modifier - 4) & 0xffff;
  return modifier < 4 ? asText('decimal') : decimalStorage(precision, scale);
}

export function storageOf(oid: number, modifier: number): Storage {
  return oid === NUMERIC ? numericStorage(modifier) : (STORAGE[oid] ?? asText('other'));
}

/** An amount as `lc_monetary` prints it, such as `-$1,234.50` or `(1.234,50 €)`, as a plain number. */
export function moneyAsNumber(text: string, scale: number): string {
  const digits = text.replace(/\D/g, '');
  const point = digits.length - scale;
  return `${/[-(]/.test(text) ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

import { asText, decimalStorage, type Storage } from '../sources/storage.ts';

const INTEGERS: Record<string, string> = { 8: 'TINYINT', 16: 'SMALLINT', 32: 'INTEGER', 64: 'BIGINT' };

const STORAGE: Record<string, Storage> = {
  Bool: { kind: 'boolean', storage: 'BOOLEAN' },
  BFloat16: { kind: 'float', storage: 'FLOAT' },
  Float32: { kind: 'float', storage: 'FLOAT' },
  Float64: { kind: 'float', storage: 'DOUBLE' },
  Date: { kind: 'date', storage: 'DATE' },
  Date32: { kind: 'date', storage: 'DATE' },
  // They run from -999 to 999 hours.
  Time: asText('interval', 'INTERVAL'),
  Time64: asText('interval', 'INTERVAL'),
  String: asText('text'),
  FixedString: asText('text'),
  Enum8: asText('text'),
  Enum16: asText('text'),
  Nothing: asText('text'),
  UUID: asText('other', 'UUID'),
  JSON: asText('json', 'JSON'),
};

/** A type's name and numbers, without the wrappers that do not change how its values print. */
function partsOf(type: string): { name: string; numbers: number[] } {
  const inner = type.replace(/^(?:LowCardinality\(|Nullable\(|SimpleAggregateFunction\(\w+, )*/, '');
  const [, name = '', list = ''] = /^(\w*)(?:\(([\d, ]*))?/.exec(inner) ?? [];
  return { name, numbers: list.split(',').map(Number) };
}

/** Whether its values print as literals, whose escapes are then part of their text. */
export function isComposite(type: string): boolean {
  return /^(Array|Map|Tuple|Nested)$/.test(partsOf(type).name);
}

/** Moments print in UTC, or as local time for a user who may not ask for that. */
export function storageOf(type: string, printsUtc: boolean): Storage {
  const { name, numbers } = partsOf(type);
  const [precision = 0, scale = 0] = numbers;
  const [, unsigned, bits] = /^(U?)Int(\d+)$/.exec(name) ?? [];
  if (bits)
    return INTEGERS[bits] ? { kind: 'integer', storage: unsigned + INTEGERS[bits] } : asText('integer');
  if (name === 'Decimal') return decimalStorage(precision, scale);
  if (!name.startsWith('DateTime')) return STORAGE[name] ?? asText('other');
  if (!printsUtc) return { kind: 'timestamp', storage: precision > 6 ? 'TIMESTAMP_NS' : 'TIMESTAMP' };
  return precision > 6
    ? asText('timestamptz', 'TIMESTAMPTZ_NS')
    : { kind: 'timestamptz', storage: 'TIMESTAMPTZ' };
}

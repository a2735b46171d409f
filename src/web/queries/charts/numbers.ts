import type { ChartSettings, NumberFormat } from '../../../common/charts/settings.ts';
import type { Value } from '../../../common/results/columns.ts';

const DECIMAL = /^(-?)(\d+)(\.\d+)?$/;
const MOST_DECIMALS = 20;

/** For placing a mark only. ECharts leaves a gap for NaN. */
export function numberOf(value: Value | undefined): number {
  return value !== null && Number.isFinite(Number(value)) ? Number(value) : Number.NaN;
}

/** A measured number. Unless a format rounds them, integers and decimals keep every digit, and floats 12. */
export function amountOf(value: Value, format: NumberFormat = {}): string {
  if (value === null) return 'NULL';
  const isFraction = typeof value === 'number' && !Number.isInteger(value) && Math.abs(value) < 1e12;
  const text = String(isFraction ? Number(value.toPrecision(12)) : value);
  if (!Number.isFinite(Number(text))) return text;
  const [, sign, whole, fraction = ''] = DECIMAL.exec(text) ?? [];
  const { style = 'number', decimals, compact } = format;
  if (style === 'number' && decimals === undefined && !compact)
    return whole ? `${sign}${BigInt(whole).toLocaleString('en')}${fraction}` : text;
  const exactDecimals =
    typeof value === 'string' ? Math.min(Math.max(fraction.length - 1, 2), MOST_DECIMALS) : 2;
  // Unless decimals were asked for, a small amount must not read as zero.
  const digits: Intl.NumberFormatOptions =
    decimals === undefined && isSmall(Number(text), style) && (compact || typeof value === 'number')
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: decimals, maximumFractionDigits: decimals ?? (compact ? 1 : exactDecimals) };
  // Given a string, Intl works on its digits and never makes it a float.
  return formatter(format, { ...digits, notation: compact ? 'compact' : 'standard' }).format(
    text as `${number}`,
  );
}

/** As it is written on a mark: an average has two decimals, or three digits if that says more. */
export function markOf(
  value: Value,
  { y, format }: Pick<ChartSettings, 'y' | 'format'>,
  measure = 0,
): string {
  const isAverage = y[measure]?.fn === 'avg' && !Number.isNaN(numberOf(value));
  if (!isAverage || format?.decimals !== undefined) return amountOf(value, format);
  const rounded = new Intl.NumberFormat('en', {
    useGrouping: false,
    maximumFractionDigits: format?.style === 'percent' ? 4 : 2,
    maximumSignificantDigits: 3,
    roundingPriority: 'morePrecision',
  }).format(String(value) as `${number}`);
  return amountOf(typeof value === 'number' ? Number(rounded) : rounded, format);
}

function isSmall(number: number, style: NumberFormat['style']): boolean {
  return number !== 0 && Math.abs(number) < (style === 'percent' ? 0.001 : style === 'currency' ? 0.01 : 0.1);
}

/** As a tooltip has it: never compact. */
export function fullAmountOf(value: Value, format?: NumberFormat): string {
  return amountOf(value, format?.compact ? { ...format, compact: false, decimals: undefined } : format);
}

export function tickOf(value: number, format: NumberFormat = {}): string {
  const size = Math.abs(value);
  const usual = (format.compact ?? true) && size >= 1000 ? 'compact' : 'standard';
  const notation = size >= 1e15 || (size > 0 && size < 1e-8) ? 'scientific' : usual;
  return formatter(format, { notation, maximumSignificantDigits: 12 }).format(value);
}

export function shareOf(part: number, whole: number): string {
  return formatter({ style: 'percent' }, { maximumFractionDigits: 1 }).format(whole ? part / whole : 0);
}

export function sumOf(numbers: number[]): number {
  return numbers.reduce((sum, number) => sum + (number || 0), 0);
}

function formatter(
  { style = 'number', currency = 'USD' }: NumberFormat,
  options: Intl.NumberFormatOptions,
): Intl.NumberFormat {
  return new Intl.NumberFormat('en', { style: style === 'number' ? 'decimal' : style, currency, ...options });
}

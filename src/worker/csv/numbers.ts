import type { ColumnType, Reading } from './reading.ts';

export type DecimalMark = '.' | ',';

const BIGINT_DIGITS = 18;
const DECIMAL_DIGITS = 38;
const DOUBLE_DIGITS = 15;
/** Past this many decimals, numbers are a program's floats rather than amounts. */
const AMOUNT_SCALE = 12;
/** A plus sign before this many digits starts a telephone number. */
const TELEPHONE_DIGITS = 7;

const PLAIN = { '.': /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/, ',': /^-?(?:0|[1-9]\d*)$/ };
const NOT_FINITE = /^(?:nan|[+-]?inf(?:inity)?)$/i;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const CURRENCY = /^([-+−(]?)(\p{Sc})\s?|\s?(\p{Sc})(\)?)$/u;
/** Accountants write a negative amount as (4.50) or 4.50-. */
const OWED = /^\((\d[^.,]*[.,].*)\)$|^(\d[^.,]*[.,].*)-$/;

/** No pattern takes a leading zero: `00417` is a code, and would lose digits as a number. */
function spelled(mark: string, group: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?:[${group}\\s'’]\\d{3})+|[1-9]\\d?(?:${group}\\d\\d)+${group}\\d{3}`;
  return new RegExp(`^([-+−]?)(0|[1-9]\\d*|${grouped}|(?=${mark}))(?:${mark}(\\d+))?([eE][-+]?\\d{1,3})?$`);
}

const SPELLED = { '.': spelled('\\.', ','), ',': spelled(',', '\\.') };

export class NumberReading implements Reading {
  telling: string | undefined;
  /** The one currency sign that the values carry. */
  currency: string | undefined;
  /** The first value with a percent sign, which is read as a fraction. */
  percent: string | undefined;
  /** The first value like `1E5`, which could as well be a code. */
  bareExponent: string | undefined;
  /** Of the values like `1.10`, whose last zero a number does not keep, the one with the most decimals. */
  private padded = { text: '', scale: 0 };
  private leastScale = Number.POSITIVE_INFINITY;
  private hasNoPercent = false;
  private wholeDigits = 1;
  private scale = 0;
  private isFloat = false;
  private fitsDouble = true;
  /** Whether some value is beyond doubt a number: `12E3` alone could be a seat, and `Nan` a name. */
  protected isCertain = false;

  constructor(readonly mark: DecimalMark) {}

  /** Percentages do not mix with bare numbers, where 9 could be 9% or 900%. Zero is the same either way. */
  read(text: string): string | undefined {
    if (!text.endsWith('%')) {
      this.hasNoPercent ||= text !== '0';
      return this.percent && this.hasNoPercent ? undefined : this.readNumber(text);
    }
    const bare = text.slice(0, -1).trimEnd();
    const number = this.hasNoPercent || /e/i.test(bare) ? undefined : this.readSpelled(bare);
    if (number === undefined) return undefined;
    if (/[.,]/.test(text)) this.telling ??= text;
    this.percent ??= text;
    const fraction = movePoint(number, -2);
    this.measure(fraction);
    return fraction;
  }

  /** A value like `1.10` among others like `1.1`. Amounts are written one way or the other; versions are not. */
  unevenValue(): string | undefined {
    return !this.percent && this.leastScale < this.padded.scale ? this.padded.text : undefined;
  }

  private readNumber(text: string): string | undefined {
    if (PLAIN[this.mark].test(text)) {
      const scale = this.measure(text);
      if (scale > 0 && scale < this.leastScale) this.leastScale = scale;
      if (scale > this.padded.scale && text.endsWith('0')) this.padded = { text, scale };
      this.isCertain = true;
      if (this.scale > 0) this.telling ??= text;
      return text;
    }
    if (NOT_FINITE.test(text)) {
      this.isFloat = true;
      return text;
    }
    const number = this.readSpelled(text.replace(FULL_WIDTH, (character) => character.normalize('NFKC')));
    if (number !== undefined && /[.,]/.test(text)) this.telling ??= text;
    return number;
  }

  private readSpelled(text: string): string | undefined {
    const currency = CURRENCY.exec(text);
    const sign = currency?.[2] ?? currency?.[3];
    if (sign && sign !== (this.currency ?? sign)) return undefined;
    this.currency ??= sign;
    const bare = text.replace(CURRENCY, '$1$4').replace(OWED, '-$1$2');
    const match = SPELLED[this.mark].exec(bare);
    if (!match) return undefined;
    const [, plusOrMinus = '', grouped = '', fraction, exponent] = match;
    const whole = grouped.replace(/\D/g, '') || '0';
    if (plusOrMinus === '+' && !fraction && whole.length >= TELEPHONE_DIGITS) return undefined;
    const number = `${/[-−]/.test(plusOrMinus) ? '-' : ''}${whole}${fraction ? `.${fraction}` : ''}`;
    if (!exponent || fraction !== undefined || /[-+]/.test(exponent)) this.isCertain = true;
    else this.bareExponent ??= text;
    const shift = Number(exponent?.slice(1) ?? 0);
    if (Math.abs(shift) > DOUBLE_DIGITS) {
      this.isFloat = true;
      return Number.isFinite(Number(number + exponent)) ? number + exponent : undefined;
    }
    this.measure(exponent ? movePoint(number, shift) : number);
    return number + (exponent ?? '');
  }

  /** Gives the number's decimals. */
  private measure(number: string): number {
    const point = number.indexOf('.');
    const whole = (point < 0 ? number.length : point) - (number.startsWith('-') ? 1 : 0);
    const scale = point < 0 ? 0 : number.length - point - 1;
    if (whole > this.wholeDigits) this.wholeDigits = whole;
    if (scale > this.scale) this.scale = scale;
    if (this.fitsDouble && whole + scale > DOUBLE_DIGITS) {
      const first = number.search(/[1-9]/);
      const digits = first < 0 ? 0 : number.length - first - (point > first ? 1 : 0);
      const isPrintedFloat = scale > 0 && digits <= DOUBLE_DIGITS + 2 && whole < DOUBLE_DIGITS;
      this.fitsDouble = digits <= DOUBLE_DIGITS || (isPrintedFloat && isExactDouble(number, digits));
    }
    return scale;
  }

  type(): ColumnType | undefined {
    if (!this.isCertain) return undefined;
    if (this.fitsDouble && (this.isFloat || this.scale > AMOUNT_SCALE))
      return { kind: 'float', storage: 'DOUBLE' };
    const digits = this.wholeDigits + this.scale;
    if (this.isFloat || digits > DECIMAL_DIGITS) return undefined;
    if (this.scale === 0 && digits <= BIGINT_DIGITS) return { kind: 'integer', storage: 'BIGINT' };
    const storage = `DECIMAL(${digits <= BIGINT_DIGITS ? BIGINT_DIGITS : DECIMAL_DIGITS},${this.scale})`;
    return { kind: this.scale === 0 ? 'integer' : 'decimal', storage };
  }
}

/** For numbers that a program wrote, among which a comma could mean anything. */
export class MachineNumberReading extends NumberReading {
  constructor() {
    super('.');
  }

  override read(text: string): string | undefined {
    if (text.includes(',') && !text.includes('.')) return undefined;
    const number = super.read(text);
    this.isCertain ||= number !== undefined && !NOT_FINITE.test(text);
    return number;
  }
}

/** `1.5e3` as `1500`. */
export function withoutExponent(number: string): string {
  const [digits = '', exponent] = number.split(/e/i);
  return exponent ? movePoint(digits, Number(exponent)) : number;
}

/** Multiplies by a power of ten, on the digits, so that nothing is rounded. */
function movePoint(number: string, shift: number): string {
  const [whole = '', fraction = ''] = number.replace('-', '').split('.');
  const point = Math.max(whole.length + shift, 1);
  const digits = ('0'.repeat(point - whole.length - shift) + whole + fraction).padEnd(point, '0');
  const moved = `${digits.slice(0, point)}.${digits.slice(point)}`.replace(/^0+(?=\d)|\.$/g, '');
  return number.startsWith('-') ? `-${moved}` : moved;
}

/** Whether the nearest double prints as these same digits. */
function isExactDouble(number: string, digits: number): boolean {
  const double = Number(number);
  if (String(double) === number) return true;
  const significant = (text: string): string => text.replace(/^[-0.]+|\.|e.*/g, '');
  return significant(double.toPrecision(digits)) === significant(number);
}

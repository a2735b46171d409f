// A cell stores a number. Its format alone says whether that is a date, a time or a code with leading zeros.
const DAY_MS = 86_400_000;
const DAYS_BEFORE_1970 = { 1900: 25_569, 1904: 24_107 };
/** 29 February 1900, which never was. The serial numbers before it are a day off. */
const PHANTOM_DAY = 60;
const LAST_DAY_MS = Date.UTC(10_000, 0, 1);

export type Epoch = keyof typeof DAYS_BEFORE_1970;

export type CellFormat =
  { kind: 'number' | 'percent' | 'date' | 'time' | 'duration' } | { kind: 'code'; pattern: string };

/** The formats that a workbook refers to by number alone. Those from 27 on are East Asian and Thai. */
function builtIn(id: number): CellFormat {
  if (id === 9 || id === 10) return { kind: 'percent' };
  if (id === 46 || id === 79) return { kind: 'duration' };
  if ([18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80].includes(id)) return { kind: 'time' };
  const isDate =
    (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
  return { kind: isDate ? 'date' : 'number' };
}

export function formatOf(id: number, code: string | undefined): CellFormat {
  if (code === undefined) return builtIn(id);
  const [symbols = ''] = code
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[+-]/gi, '')
    .split(';');
  if (/\[[hms]+\]/i.test(symbols)) return { kind: 'duration' };
  if (/[dy]/i.test(symbols)) return { kind: 'date' };
  if (/[hs]/i.test(symbols)) return { kind: 'time' };
  if (/m/i.test(symbols)) return { kind: 'date' };
  if (symbols.includes('%')) return { kind: 'percent' };
  const pattern = code.replace(/;.*|["\\]/g, '');
  return /^0[0 -]*0$/.test(pattern) ? { kind: 'code', pattern } : { kind: 'number' };
}

/** A date, time or code as text; nothing where the number is all there is to it. */
export function formatted(number: number, format: CellFormat, epoch: Epoch): string | undefined {
  if (number < 0 || format.kind === 'number' || format.kind === 'percent') return undefined;
  if (format.kind === 'code')
    return Number.isSafeInteger(number) ? padded(number, format.pattern) : undefined;
  const ms = Math.round(number * DAY_MS);
  const isTimeAlone = ms < DAY_MS && (format.kind === 'time' || epoch === 1900);
  if (format.kind === 'duration' || isTimeAlone) return clock(ms);

  const days = Math.floor(ms / DAY_MS);
  const isEarly = epoch === 1900 && days < PHANTOM_DAY;
  const dayMs = (days - DAYS_BEFORE_1970[epoch] + (isEarly ? 1 : 0)) * DAY_MS;
  if (dayMs >= LAST_DAY_MS) return undefined;
  const day =
    epoch === 1900 && days === PHANTOM_DAY ? '1900-02-29' : new Date(dayMs).toISOString().slice(0, 10);
  return ms % DAY_MS === 0 ? day : `${day} ${clock(ms % DAY_MS)}`;
}

function clock(ms: number): string {
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, '0');
  return hours + new Date(ms % 3_600_000).toISOString().slice(13, 23).replace('.000', '');
}

function padded(number: number, pattern: string): string {
  const digits = [...String(number)];
  const filled = [...pattern].reverse().map((mark) => (mark === '0' ? (digits.pop() ?? '0') : mark));
  return digits.join('') + filled.reverse().join('');
}

// The keys that a phone's keyboard lacks, as the bytes that a terminal sends for them.

export type Modifier = 'Ctrl' | 'Alt';

export interface Key {
  name: string;
  label: string;
  sends: string;
}

export const KEYS: Key[] = [
  { name: 'Escape', label: 'Esc', sends: '\x1b' },
  { name: 'Tab', label: 'Tab', sends: '\t' },
  { name: 'Left', label: '←', sends: '\x1b[D' },
  { name: 'Down', label: '↓', sends: '\x1b[B' },
  { name: 'Up', label: '↑', sends: '\x1b[A' },
  { name: 'Right', label: '→', sends: '\x1b[C' },
  { name: 'Enter', label: '↵', sends: '\r' },
  { name: 'Ctrl-C', label: '^C', sends: '\x03' },
  { name: 'Shift-Tab', label: '⇧Tab', sends: '\x1b[Z' },
  ...[...'/-|~'].map((sign) => ({ name: sign, label: sign, sends: sign })),
  { name: 'Home', label: 'Home', sends: '\x1b[H' },
  { name: 'End', label: 'End', sends: '\x1b[F' },
  { name: 'Page up', label: 'PgUp', sends: '\x1b[5~' },
  { name: 'Page down', label: 'PgDn', sends: '\x1b[6~' },
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: these keys are escape sequences
const CURSOR_KEY = /^\x1b[[O]([A-DHF])$/;
const CONTROL_BITS = 0x1f;

/** Full-screen programs ask for the cursor keys in another form. */
export function inApplicationMode(keys: string): string {
  return keys.replace(CURSOR_KEY, '\x1bO$1');
}

/** What a key sends with a modifier held. Anything longer than a key, such as a paste, is left alone. */
export function withModifier(keys: string, modifier: Modifier): string {
  if (CURSOR_KEY.test(keys)) return keys.replace(CURSOR_KEY, `\x1b[1;${modifier === 'Ctrl' ? 5 : 3}$1`);
  if (keys.length !== 1) return keys;
  if (modifier === 'Alt') return `\x1b${keys}`;
  return /[ @-_a-z]/.test(keys) ? String.fromCharCode(keys.charCodeAt(0) & CONTROL_BITS) : keys;
}

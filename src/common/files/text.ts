// An editor knows lines. A file also has a byte-order mark and line endings, which an edit must leave as they were.
import { diffArrays } from 'diff';

const BOM = '\ufeff';
const ENDING = /\r\n?|\n/g;
const MAX_CHANGED_LINES = 2000;

/** The file as text, with its mark, or null if saving it as text could damage it. */
export function decodeText(bytes: Uint8Array): string | null {
  if (bytes.includes(0)) return null;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function linesOf(text: string): string[] {
  return (text.startsWith(BOM) ? text.slice(1) : text).split(ENDING);
}

/** What to save for a file that was `original` and now has these lines. */
export function withLines(original: string, lines: string[]): string {
  const mark = original.startsWith(BOM) ? BOM : '';
  const endings: string[] = original.match(ENDING) ?? [];
  const [first = '\n'] = endings;
  if (endings.every((ending) => ending === first)) return mark + lines.join(first);

  const origins = originsOf(linesOf(original), lines);
  let ending = first;
  const ended = lines.map((line, index) => {
    if (index === lines.length - 1) return line;
    const own = endings[origins[index] ?? index] ?? ending;
    // An empty line's LF would be read as the second half of the CR before it.
    ending = index > 0 && line === '' && ending + own === '\r\n' ? '\r' : own;
    return line + ending;
  });
  return mark + ended.join('');
}

/** For each line, the old one that it is, replaces or follows. Empty if they have too little in common. */
function originsOf(before: string[], after: string[]): number[] {
  const origins: number[] = [];
  let next = 0;
  let replaced = 0;
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES }) ??
    []) {
    for (let line = 0; line < count && !removed; line++)
      origins.push(added ? Math.max(0, Math.min(next - replaced + line, next - 1)) : next + line);
    if (!added) next += count;
    replaced = removed ? count : 0;
  }
  return origins;
}

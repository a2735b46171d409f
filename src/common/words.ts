/** `1 row`, `12,000 rows`. */
export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

let segmenter: Intl.Segmenter | undefined;

/** At most `length` code units and an ellipsis, cut between two characters as a reader sees them. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  segmenter ??= new Intl.Segmenter();
  // Whether a character ends at a place depends on nothing past the next code point.
  const cut = segmenter.segment(text.slice(0, length + 2)).containing(length)?.index;
  return `${text.slice(0, cut)}…`;
}

/** `dateOrder` is `date order`. */
export function spacedOut(camelCase: string): string {
  return camelCase.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

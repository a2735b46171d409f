// Cutting a text into passages, so that an edit changes only the passages around it.

export interface Passage {
  /** Rises through the text from 0, with room left between for later passages. */
  position: number;
  text: string;
}

const USUAL_LENGTH = 1900;
/** Room for each passage to end with a word, without leaving a scrap for a last one. */
const SLACK = 100;
/** A shorter one is cut again with its neighbours, or typing would leave ever more small ones. */
const SHORTEST_KEPT = 500;
/** How far past its expected place a passage is looked for. */
const REACH = 20_000;
const SPACING = 4096;

/** The passages of `text`. Those of `old` that it still holds, in order, are among them as the same objects. */
export function cut(text: string, old: Passage[]): Passage[] {
  const passages: Passage[] = [];
  /** Cuts what lies before the passage at `position`. False if there is no room to number the pieces. */
  const fill = (between: string, position: number): boolean => {
    const last = passages.at(-1)?.position;
    // Checked before cutting, which would otherwise be repeated for each of a long row of crowded positions.
    if (Math.floor(between.length / USUAL_LENGTH) > position - (last ?? 0)) return false;
    const pieces = piecesOf(between);
    const step = Math.min(SPACING, Math.floor((position - (last ?? 0)) / (pieces.length + 1)));
    // The first passage is at 0, which tells a snippet that nothing comes before it.
    if (pieces.length > 0 ? step < 1 : last === undefined && position > 0) return false;
    const first = last === undefined ? 0 : last + step;
    for (const [index, piece] of pieces.entries())
      passages.push({ position: first + index * step, text: piece });
    return true;
  };

  let [cutUntil, expectedAt] = [0, 0];
  for (const passage of old) {
    const from = Math.max(cutUntil, expectedAt - REACH);
    const at = passage.text.length < SHORTEST_KEPT ? -1 : find(passage.text, text, from, expectedAt + REACH);
    const isKept = at >= 0 && fill(text.slice(cutUntil, at), passage.position);
    expectedAt = (isKept ? at : expectedAt) + passage.text.length;
    if (!isKept) continue;
    passages.push(passage);
    cutUntil = expectedAt;
  }
  // Even an empty room has a passage, whose row says how far it was indexed.
  return fill(text.slice(cutUntil), Infinity) ? passages : [{ position: 0, text: '' }];
}

/** Of about equal length. Each ends with a word, unless one word is longer than any piece. */
function piecesOf(text: string): string[] {
  if (!/\S/.test(text)) return [];
  const most = Math.ceil(text.length / Math.ceil(text.length / USUAL_LENGTH)) + SLACK;
  return text.match(new RegExp(`\\S[\\s\\S]{0,${most - 1}}(?<=\\S)(?!\\S)|\\S{1,${most}}`, 'gu')) ?? [];
}

/** Where `words` stand in a part of `text`, as whole words; -1 if they do not. */
function find(words: string, text: string, from: number, to: number): number {
  const offset = text.slice(from, to + words.length).indexOf(words);
  const isWhole = !/\S/.test(text.charAt(from + offset - 1) + text.charAt(from + offset + words.length));
  return offset >= 0 && isWhole ? from + offset : -1;
}

import type { Node } from '@tiptap/pm/model';
import { TASK_MARKER } from './dialect.ts';
import { type Place, parseInline } from './parse-inline.ts';
import { appearanceOf, type Span, spansOf } from './spans.ts';
import { blockTokens, hasTooMuchMarkup, type Labels } from './tokenizer.ts';
import { type Caution, writeSpans } from './write-spans.ts';

const CAUTIONS: Caution[] = ['plain', 'escaped', 'strict'];
/** A search for the exception, since matching millions of characters would overflow the stack. */
const MORE_THAN_WORDS = /^\P{L}|[^\p{L}\d ,.;'"?()%/-]/u;

/** The plainest Markdown that is read back as this content, so that prose gains no needless backslash. */
export function writeInline(nodes: readonly Node[], labels: Labels, place: Place): string {
  const spans = joinCode(spansOf(nodes));
  const [first] = spans;
  if (!first) return '';
  const isUnmarked = spans.length === 1 && first.node.marks.length === 0;
  if (isUnmarked && first.text && !MORE_THAN_WORDS.test(first.text)) return first.text;

  const expected = appearanceOf(spans);
  const ignoreBareLinks = !spans.some((span) => span.link?.bare);
  for (const caution of CAUTIONS) {
    const text = writeSpans(spans, { labels, place, caution });
    if (!staysInPlace(text, place) || hasTooMuchMarkup(text)) continue;
    if (appearanceOf(spansOf(parseInline(text, labels, place)), ignoreBareLinks) === expected) return text;
  }
  // HTML or math that was edited into something else can only be kept as text.
  const inert = spans.map((span): Span => (span.kind === 'raw' ? { ...span, kind: 'text' } : span));
  return writeSpans(inert, { labels, place, caution: 'strict' });
}

/** Two code spans side by side would be read as one with backticks in it. */
function joinCode(spans: Span[]): Span[] {
  const styleOf = (span: Span): string => JSON.stringify([span.emphases, span.link]);
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (span.kind === 'code' && last?.kind === 'code' && styleOf(last) === styleOf(span))
      last.text += span.text;
    else joined.push(span);
  }
  return joined;
}

/** Whether the block parser would hand exactly this text to the inline parser. */
function staysInPlace(text: string, place: Place): boolean {
  if (text.includes('\r')) return false;
  if (place === 'cell') return text === text.trim() && !text.includes('\n');
  if (TASK_MARKER.test(text)) return false;
  const tokens = blockTokens(place === 'heading' ? `# ${text}` : text);
  return tokens.length === 3 && tokens[0]?.type === `${place}_open` && tokens[1]?.content === text;
}

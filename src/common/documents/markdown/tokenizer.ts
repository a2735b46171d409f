import MarkdownIt, { type Env, type Token } from 'markdown-it';
import { AetherError } from '../../errors.ts';
import { MAX_DEPTH, MAX_LINES, MAX_MARKUP_PER_PARAGRAPH, MAX_NODES } from '../limits.ts';
import { withContainers } from './containers.ts';
import { dialect, textStart } from './dialect.ts';

export interface Definition {
  /** As written. */
  label: string;
  href: string;
  title: string | null;
}

/** What a document defines, by normalised label. It decides whether `[text]` is a link or text. */
export interface Labels {
  references: Record<string, Definition>;
  footnotes: Set<string>;
}

export function noLabels(): Labels {
  return { references: Object.create(null), footnotes: new Set() };
}

/** Real files stay under 2. Quotes that keep breaking off make markdown-it rescan the rest each time. */
const MAX_SCANS_PER_LINE = 4;
const FREE_SCANS = 100_000;

const CELL_BORDER = /(?<!\\)\|/;

const markdown = new MarkdownIt({ html: true, linkify: true, maxNesting: MAX_DEPTH + 5 }).use(dialect);

// Addresses are kept as written. Whether one may be followed is decided where it is shown.
markdown.validateLink = () => true;
markdown.normalizeLink = (url) => url;
markdown.normalizeLinkText = (url) => url;

export const { normalizeReference: normalizeLabel, unescapeAll } = markdown.utils;

export function tooComplex(cause: string): AetherError {
  return new AetherError('too_large', `This Markdown is too complex: ${cause}.`, {
    remedy: 'Simplify that part, put it in a code block, or split the text into several documents.',
  });
}

export function tooDeep(line: number): AetherError {
  return tooComplex(`line ${line + 1} nests quotes or lists more than ${MAX_DEPTH} levels deep`);
}

export function tooManyNodes(): AetherError {
  return tooComplex(`it has over ${MAX_NODES.toLocaleString('en')} blocks, cells and runs of text`);
}

/** Refuses a text that, after `before` other lines, passes the limit. Gives the count so far. */
export function countLines(text: string, before = 0): number {
  const lines = text.split('\n', MAX_LINES + 2);
  const count = before + lines.length - (lines.at(-1) === '' ? 1 : 0);
  if (count > MAX_LINES) throw tooComplex(`it has over ${MAX_LINES.toLocaleString('en')} lines`);
  return count;
}

/** Past its own nesting limit markdown-it silently drops text, so ours is enforced as each token is made. */
class BlockState extends markdown.block.State {
  scans = 0;
  private nodes = 0;

  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    if (this.env.limited && this.level > MAX_DEPTH + 2) throw tooDeep(this.line);
    if (this.env.limited && nesting !== -1 && ++this.nodes > MAX_NODES) throw tooManyNodes();
    if (type === 'tr_close') this.keepSpareCells();
    const token = super.push(type, tag, nesting);
    if (type === 'reference_definition') token.attrs = Object.entries(this.takeDefinition());
    return token;
  }

  /** markdown-it drops the cells that a row has beyond the header's, and an edit would then lose their text. */
  private keepSpareCells(): void {
    const start = this.tokens.findLastIndex((token) => token.type === 'tr_open');
    const cells = this.tokens.slice(start).filter((token) => token.type === 'inline');
    const [line] = this.tokens[start]?.map ?? [];
    const last = cells.at(-1);
    if (line === undefined || !last) return;
    const row = this.src.slice(textStart(this, line), this.eMarks[line]).trim();
    const [own = '', ...spare] = row
      .replace(/^\|/, '')
      .split(CELL_BORDER)
      .slice(cells.length - 1);
    const kept = spare.slice(0, spare.findLastIndex((text) => text.trim() !== '') + 1);
    if (kept.length > 0) last.content = [own, ...kept].join('|').replaceAll('\\|', '|').trim();
  }

  /** markdown-it keeps only the first definition of a label, and not how the label was spelled. */
  private takeDefinition(): Record<keyof Definition, string> {
    const [normalized = '', found] = Object.entries(this.env.references ?? {})[0] ?? [];
    this.env.references = {};
    const line = this.src.slice(textStart(this, this.line), this.eMarks[this.line]);
    const label = /^\[((?:[^\]\\]|\\.)+)\]:/.exec(line)?.[1] ?? normalized.toLowerCase();
    return { label, href: found?.href ?? '', title: found?.title ?? '' };
  }
}
markdown.block.State = BlockState;

markdown.block.ruler.before(
  'table',
  'count_scans',
  (state, line) => {
    const scans = ++(state as BlockState).scans;
    if (!state.env.limited || scans < FREE_SCANS + MAX_SCANS_PER_LINE * state.bMarks.length) return false;
    throw tooComplex(`the quotes before line ${line + 1} run on too often without their ">"`);
  },
  { alt: ['blockquote'] },
);

/** Splits text with `\n` line ends into blocks, leaving their inline content unparsed. */
export function blockTokens(text: string, { limited }: { limited: boolean } = { limited: false }): Token[] {
  const tokens: Token[] = [];
  markdown.block.parse(text, markdown, { limited }, tokens);
  return withContainers(tokens);
}

export function hasTooMuchMarkup(text: string): boolean {
  if (text.length <= MAX_MARKUP_PER_PARAGRAPH) return false;
  const markup = /[[\]*_~`<$&\\\n]|:\/\//g;
  let count = 0;
  while (markup.test(text)) if (++count > MAX_MARKUP_PER_PARAGRAPH) return true;
  return false;
}

export function inlineTokens(text: string, labels: Labels): Token[] {
  const tokens: Token[] = [];
  markdown.inline.parse(text, markdown, labels as unknown as Env, tokens);
  return tokens;
}

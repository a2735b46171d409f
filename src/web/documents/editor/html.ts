// How each node and mark of the schema is shown, and read from pasted HTML.
import type { Attrs, DOMOutputSpec, Mark, MarkSpec, Node, NodeSpec, TagParseRule } from '@tiptap/pm/model';
import { isSafeHref } from '../../../common/documents/links.ts';
import type { MarkName, NodeName } from '../../../common/documents/schema.ts';

type Html<Spec extends NodeSpec | MarkSpec> = Pick<Spec, 'toDOM' | 'parseDOM'>;

/** A path relative to the imported file leads nowhere here, so it is no more live than an unsafe address. */
export function isLive(href: string): boolean {
  if (href.startsWith('https://')) return URL.canParse(href);
  return isSafeHref(href) && (URL.canParse(href) || /^[/#]/.test(href));
}

export function linkAttributes(href: string, title: string | null): Attrs {
  if (!isLive(href)) return { title: href, 'data-inert': '' };
  return { href, title, target: href.startsWith('#') ? null : '_blank', rel: 'noopener noreferrer' };
}

/** Remote images are never loaded, so such an image is a link that says what it is. */
export function imageLabel({ attrs }: Node): DOMOutputSpec {
  const fileName = attrs.src.startsWith('data:') ? '' : attrs.src.split(/[?#]/)[0].split('/').at(-1);
  const link = linkAttributes(attrs.link?.href ?? attrs.src, attrs.title);
  return ['a', { ...link, 'data-kind': 'image' }, attrs.alt || fileName || 'Image'];
}

function definition({ attrs }: Node): DOMOutputSpec {
  return ['div', { 'data-kind': 'definition' }, ['b', attrs.label], ['span', attrs.href]];
}

function tag(name: string, ...alsoRead: string[]): Html<NodeSpec> & Html<MarkSpec> {
  return { toDOM: () => [name, {}, 0], parseDOM: [name, ...alsoRead].map((each) => ({ tag: each })) };
}

function source(kind: string): Html<NodeSpec> {
  return { toDOM: () => ['pre', { 'data-kind': kind, spellcheck: 'false' }, 0] };
}

function readCell(element: HTMLElement): Attrs {
  const align = element.style.textAlign || element.getAttribute('align');
  return { align: align === 'center' || align === 'right' ? align : null };
}

function readItem(element: HTMLElement): Attrs {
  const box = element.querySelector<HTMLInputElement>(
    ':scope > [type=checkbox], :scope > p > [type=checkbox]',
  );
  return { checked: box?.checked ?? null };
}

const readCode: TagParseRule = {
  tag: 'pre',
  preserveWhitespace: 'full',
  getAttrs: (element) => ({
    info: /language-(\S+)/.exec(element.firstElementChild?.className ?? '')?.[1] ?? '',
  }),
};

export const NODE_HTML: Record<NodeName, Html<NodeSpec>> = {
  doc: {},
  text: {},
  paragraph: tag('p'),
  heading: {
    toDOM: (node) => [`h${node.attrs.level}`, {}, 0],
    parseDOM: [1, 2, 3, 4, 5, 6].map((level) => ({ tag: `h${level}`, attrs: { level } })),
  },
  blockquote: tag('blockquote'),
  callout: { toDOM: () => ['blockquote', {}, 0] },
  tabs: { toDOM: () => ['div', {}, 0] },
  tab: { toDOM: () => ['section', {}, 0] },
  mathBlock: source('math'),
  codeBlock: { toDOM: () => ['pre', {}, ['code', 0]], parseDOM: [readCode] },
  bulletList: { ...tag('ul'), toDOM: ({ attrs }) => ['ul', { 'data-tight': attrs.tight }, 0] },
  orderedList: {
    toDOM: ({ attrs }) => ['ol', { start: attrs.start, 'data-tight': attrs.tight }, 0],
    parseDOM: [
      {
        tag: 'ol',
        getAttrs: (list) => ({ start: Number(/^\d{1,9}$/.exec(list.getAttribute('start') ?? '') ?? 1) }),
      },
    ],
  },
  listItem: { ...tag('li'), parseDOM: [{ tag: 'li', getAttrs: readItem }] },
  horizontalRule: { toDOM: () => ['hr', {}], parseDOM: [{ tag: 'hr' }] },
  table: { toDOM: () => ['table', {}, ['tbody', 0]], parseDOM: [{ tag: 'table' }] },
  tableRow: tag('tr'),
  tableCell: {
    toDOM: ({ attrs }) => ['td', { 'data-align': attrs.align }, 0],
    parseDOM: ['td', 'th'].map((name) => ({ tag: name, getAttrs: readCell })),
  },
  rawBlock: source('raw'),
  frontMatter: source('front-matter'),
  definition: { toDOM: definition },
  footnoteDefinition: {
    toDOM: ({ attrs }) => ['div', { 'data-kind': 'footnote', 'data-label': attrs.label }, ['div', 0]],
  },
  question: { toDOM: () => ['div', {}] },
  evidence: { toDOM: () => ['div', {}] },
  hardBreak: { toDOM: () => ['br', {}], parseDOM: [{ tag: 'br' }] },
  image: {
    toDOM: imageLabel,
    parseDOM: [
      {
        tag: 'img[src]',
        getAttrs: (img) => ({ src: img.getAttribute('src'), alt: img.getAttribute('alt') ?? '' }),
      },
    ],
  },
  footnoteReference: { toDOM: ({ attrs }) => ['sup', { 'data-kind': 'footnote-reference' }, attrs.label] },
};

export const MARK_HTML: Record<MarkName, Html<MarkSpec>> = {
  link: {
    toDOM: ({ attrs }: Mark) => ['a', linkAttributes(attrs.href, attrs.title), 0],
    parseDOM: [{ tag: 'a[href]', getAttrs: (link) => ({ href: link.getAttribute('href') }) }],
  },
  italic: { ...tag('em'), parseDOM: [{ tag: 'em' }, { tag: 'i' }, { style: 'font-style=italic' }] },
  bold: {
    ...tag('strong'),
    parseDOM: [
      { tag: 'strong' },
      // Google Docs wraps all that it copies in a <b> that is not bold.
      { tag: 'b', getAttrs: (element) => element.style.fontWeight !== 'normal' && null },
      { style: 'font-weight', getAttrs: (weight) => /^(bold|[6-9]00)$/.test(weight) && null },
    ],
  },
  strike: {
    ...tag('s'),
    parseDOM: [
      ...['s', 'del', 'strike'].map((name) => ({ tag: name })),
      { style: 'text-decoration-line', getAttrs: (lines) => lines.includes('line-through') && null },
    ],
  },
  code: { ...tag('code'), toDOM: () => ['code', { spellcheck: 'false' }, 0] },
  math: { toDOM: () => ['span', { 'data-kind': 'math', spellcheck: 'false' }, 0] },
  raw: { toDOM: () => ['span', { 'data-kind': 'raw', spellcheck: 'false' }, 0] },
  softBreak: { toDOM: () => ['span', {}, 0] },
};

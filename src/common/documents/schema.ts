import { type AttributeSpec, type MarkSpec, type Node, type NodeSpec, Schema } from '@tiptap/pm/model';

// Any change to the specs in this file needs a new SCHEMA_VERSION.

export interface Link {
  href: string;
  title: string | null;
  /** The definition that a reference link names. */
  label: string | null;
  /** Written as the address alone, with no brackets. */
  bare: boolean;
}

type Test = (value: unknown) => boolean;

/** An attribute's default, and the test that every other value must pass. */
export interface Attribute extends AttributeSpec {
  allows: Test;
}

function attribute(initial: unknown, test: Test): Attribute {
  return { default: initial, allows: (value) => value === initial || test(value) };
}

function oneOf(initial: unknown, ...others: unknown[]): Attribute {
  return attribute(initial, (value) => others.includes(value));
}

function matches(pattern: RegExp): Test {
  return (value) => typeof value === 'string' && pattern.test(value);
}

const isText: Test = (value) => typeof value === 'string';
const isLine = matches(/^[^\r\n]*$/);
const isLabel = matches(/^(?!\s*$)(?:[^[\]\\\r\n]|\\[^\r\n]){1,2000}$/);
const isListStart: Test = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 1e9;

export const CALLOUT_KINDS = ['note', 'tip', 'important', 'warning', 'caution'] as const;

export const FOOTNOTE_LABEL = /[^\s[\]\\|]{1,200}/;
const footnoteLabel = attribute('1', matches(new RegExp(`^${FOOTNOTE_LABEL.source}$`)));

const target = { title: attribute(null, isText), label: attribute(null, isLabel) };
const linkAttributes = { href: attribute('', isText), ...target, bare: oneOf(false, true) };

/** Whether `values` is an object that holds only allowed values of the given attributes. */
export function allowsAttributes(attributes: NodeSpec['attrs'], values: unknown): boolean {
  if (typeof values !== 'object' || values === null || Array.isArray(values)) return false;
  return Object.entries(values).every(
    ([name, value]) =>
      attributes && Object.hasOwn(attributes, name) && (attributes[name] as Attribute).allows(value),
  );
}

const isLink: Test = (value) => allowsAttributes(linkAttributes, value) && isText((value as Link).href);

/** Every top-level block has an id that is unique in its document. On a nested block it means nothing. */
const id = attribute(null, matches(/^[\w-]{1,32}$/));

function block(spec: NodeSpec): NodeSpec {
  return { group: 'block', ...spec, attrs: { id, ...spec.attrs } };
}

const verbatim: NodeSpec = { content: 'text*', marks: '', code: true, defining: true };
/** Stands for a row of a table on the server. Only its id is in the text, so no edit can forge or change it. */
const record = block({ atom: true, attrs: { ref: attribute('', matches(/^[\w-]{1,64}$/)) } });
const tight = oneOf(true, false);

// Content rules ask only for "some" or "any", never for an order or a count. y-prosemirror deletes a node that
// breaks its rule, with all inside it, and merging two valid edits can break any stricter one.
export const nodeSpecs = {
  doc: { content: '(block | frontMatter)+' },
  paragraph: block({ content: 'inline*' }),
  heading: block({ content: 'inline*', defining: true, attrs: { level: oneOf(1, 2, 3, 4, 5, 6) } }),
  blockquote: block({ content: 'block+', defining: true }),
  callout: block({ content: 'block+', defining: true, attrs: { kind: oneOf(...CALLOUT_KINDS) } }),
  tabs: block({ content: 'tab+', isolating: true }),
  tab: { content: 'block+', isolating: true, attrs: { label: attribute('', isLine) } },
  /** TeX, without the dollars around it. */
  mathBlock: block(verbatim),
  codeBlock: block({ ...verbatim, attrs: { info: attribute('', isLine) } }),
  bulletList: block({
    group: 'block list',
    content: 'listItem+',
    attrs: { tight, marker: oneOf('-', '*', '+') },
  }),
  orderedList: block({
    group: 'block list',
    content: 'listItem+',
    attrs: { tight, marker: oneOf('.', ')'), start: attribute(1, isListStart) },
  }),
  listItem: { content: 'block+', defining: true, attrs: { checked: oneOf(null, false, true) } },
  horizontalRule: block({}),
  table: block({ content: 'tableRow+', isolating: true, tableRole: 'table' }),
  /** The first row is the header. */
  tableRow: { content: 'tableCell+', tableRole: 'row' },
  tableCell: {
    content: 'paragraph+',
    isolating: true,
    tableRole: 'cell',
    // Cells never span. prosemirror-tables reads these attributes all the same.
    attrs: {
      align: oneOf(null, 'left', 'center', 'right'),
      colspan: oneOf(1),
      rowspan: oneOf(1),
      colwidth: oneOf(null),
    },
  },
  /** HTML: shown as its source, and exported as written. In documents of schema 1, display math too. */
  rawBlock: block(verbatim),
  definition: block({
    atom: true,
    attrs: { label: attribute('link', isLabel), href: linkAttributes.href, title: target.title },
  }),
  footnoteDefinition: block({ content: 'block+', defining: true, attrs: { label: footnoteLabel } }),
  question: record,
  evidence: record,
  frontMatter: { ...verbatim, isolating: true, attrs: { id } },
  text: { group: 'inline' },
  hardBreak: { group: 'inline', inline: true, selectable: false, linebreakReplacement: true },
  image: {
    group: 'inline',
    inline: true,
    draggable: true,
    // y-prosemirror stores marks on text alone, so the link around an image is one of its attributes.
    attrs: {
      src: attribute('', isText),
      alt: attribute('', isText),
      ...target,
      link: attribute(null, isLink),
    },
  },
  footnoteReference: { group: 'inline', inline: true, attrs: { label: footnoteLabel } },
} satisfies Record<string, NodeSpec>;

export const markSpecs = {
  link: { inclusive: false, attrs: linkAttributes },
  italic: {},
  bold: {},
  strike: {},
  code: { code: true },
  /** A formula with its dollars. It is text, so that it merges, is searched and carries links as text does. */
  math: { inclusive: false, code: true },
  /** Inline HTML, like `rawBlock`. */
  raw: { inclusive: false, code: true },
  /** A space at which the source wrapped its line, so that editing a paragraph does not reflow it. */
  softBreak: { inclusive: false },
} satisfies Record<string, MarkSpec>;

export type NodeName = keyof typeof nodeSpecs;
export type MarkName = keyof typeof markSpecs;

export const schema = new Schema<NodeName, MarkName>({ nodes: nodeSpecs, marks: markSpecs });

/** The editor builds its own Schema from the same specs, so types are compared by name. */
export function nameOf(node: Node): NodeName {
  return node.type.name as NodeName;
}

/** 60 random bits, which is plenty within one document. */
export function newBlockId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => (byte % 32).toString(32)).join('');
}

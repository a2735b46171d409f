import fc from 'fast-check';
import { CALLOUT_KINDS, schema } from '../../src/common/documents/schema.ts';

const { nodes } = schema;

const FRAGMENTS = [
  ...'ab é中😀1*_`~[]()<>!#&\\|$:-+=."\'\u00a0',
  ...[
    'word',
    ' ',
    ' ',
    '1.',
    '---',
    '**',
    '&amp;',
    '<b>',
    '[docs]',
    '[^n]',
    '[ ]',
    'www.a.com',
    '```',
    '$x$',
    '$$',
  ],
];
const words = fc
  .array(fc.constantFrom(...FRAGMENTS), { minLength: 1, maxLength: 5 })
  .map((parts) => parts.join(''));
const title = fc.option(words, { freq: 2 });
const DOCS = { href: 'https://example.com/docs', title: null, label: 'Docs' };

const link = fc.oneof(fc.record({ href: words, title }), fc.constant(DOCS));
const marks = fc
  .tuple(fc.subarray(['italic', 'bold', 'strike', 'code']), fc.option(link, { freq: 2 }))
  .map(([names, to]) => [
    ...names.map((name) => schema.mark(name)),
    ...(to ? [schema.mark('link', to)] : []),
  ]);

const inline = fc.array(
  fc.oneof(
    { weight: 5, arbitrary: words.map((text) => schema.text(text)) },
    { weight: 5, arbitrary: fc.tuple(words, marks).map(([text, set]) => schema.text(text, set)) },
    fc.constant(schema.text(' ', [schema.mark('softBreak')])),
    fc.constant(schema.text('$a_i * \\{b\\}$', [schema.mark('math')])),
    fc.constant(nodes.hardBreak.create()),
    fc.constant(nodes.footnoteReference.create({ label: 'n' })),
    fc
      .record({ src: words, alt: words, title, link: fc.constantFrom(null, { ...DOCS, bare: false }) })
      .map((attrs) => nodes.image.create(attrs)),
  ),
  { maxLength: 6 },
);

/** Has a word, because Markdown cannot keep a paragraph that is all blank. */
const paragraph = fc
  .tuple(inline, inline)
  .map(([before, after]) => nodes.paragraph.create(null, [...before, schema.text('x'), ...after]));

const source = (text) => (text ? schema.text(text) : null);
const lines = fc.array(fc.oneof(words, fc.constant('')), { maxLength: 3 }).map((all) => all.join('\n'));
const some = (arbitrary, maxLength = 3) => fc.array(arbitrary, { minLength: 1, maxLength });

const table = some(fc.constantFrom(null, 'left', 'center', 'right')).chain((aligns) => {
  const cells = aligns.map((align) =>
    inline.map((content) => nodes.tableCell.create({ align }, nodes.paragraph.create(null, content))),
  );
  return some(fc.tuple(...cells).map((row) => nodes.tableRow.create(null, row))).map((rows) =>
    nodes.table.create(null, rows),
  );
});

const { block } = fc.letrec((tie) => {
  const children = some(tie('block'), 2);
  const item = fc.tuple(
    fc.constantFrom(null, true, false),
    paragraph,
    fc.array(tie('block'), { maxLength: 2 }),
  );
  const items = some(
    fc.oneof(
      item.map(([checked, first, rest]) => nodes.listItem.create({ checked }, [first, ...rest])),
      children.map((content) => nodes.listItem.create(null, content)),
    ),
    2,
  );
  const holding = (type, attrs, content) =>
    fc.tuple(fc.record(attrs), content).map(([values, inside]) => type.create(values, inside));
  return {
    block: fc.oneof(
      { maxDepth: 3, depthSize: 'small' },
      paragraph,
      holding(nodes.heading, { level: fc.integer({ min: 1, max: 6 }) }, inline),
      holding(nodes.codeBlock, { info: fc.constantFrom('', 'ts', 'a`b', 'c\\* &amp;') }, lines.map(source)),
      fc.constant(nodes.horizontalRule.create()),
      fc
        .constantFrom('<div>\n*a*\n</div>', '<!-- a\n\nb -->')
        .map((text) => nodes.rawBlock.create(null, source(text))),
      fc
        .record({ label: fc.constant('other'), href: words, title })
        .map((attrs) => nodes.definition.create(attrs)),
      fc.constantFrom(nodes.question, nodes.evidence).map((type) => type.create({ ref: 'a1-B_2' })),
      fc
        .constantFrom('', '\\{a\\}', '  x\n- y $ z\n> 1')
        .map((tex) => nodes.mathBlock.create(null, source(tex))),
      holding(nodes.callout, { kind: fc.constantFrom(...CALLOUT_KINDS) }, children),
      holding(
        nodes.tabs,
        {},
        some(holding(nodes.tab, { label: fc.oneof(words, fc.constant('')) }, children), 2),
      ),
      table,
      holding(nodes.blockquote, {}, children),
      holding(nodes.footnoteDefinition, { label: fc.constant('m') }, children),
      holding(nodes.bulletList, { tight: fc.boolean(), marker: fc.constantFrom('-', '*', '+') }, items),
      holding(nodes.orderedList, { tight: fc.boolean(), start: fc.nat(12) }, items),
    ),
  };
});

export { block };

/** The blocks of a document, which defines the labels that its links use. */
export const documents = fc
  .tuple(fc.boolean(), some(block, 4))
  .map(([hasHeader, blocks]) => [
    ...(hasHeader ? [nodes.frontMatter.create(null, source('title: a'))] : []),
    ...blocks,
    nodes.paragraph.create(null, [schema.text('Promise'), schema.text('<void>', [schema.mark('raw')])]),
    nodes.definition.create(DOCS),
    nodes.footnoteDefinition.create({ label: 'n' }, nodes.paragraph.create(null, source('note'))),
  ]);

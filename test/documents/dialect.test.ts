import { describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import { exportMarkdown } from '../../src/common/documents/markdown/export.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { readBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { canonical, edit, exportAfter, find, insert, parse, replace } from './drafts.ts';
import stored from './schema-1.json' with { type: 'json' };

const shapeOf = (markdown) => parse(markdown).join(' ');
const tabs = (...contents) =>
  `<Tabs>\n${contents.map((content) => `<Tab label="a">\n\n${content}\n\n</Tab>\n`).join('')}</Tabs>`;

describe('the dialect reads', () => {
  test.each([
    ['> [!TIP]\n> a\nb', 'callout(paragraph("a", softBreak(" "), "b"))'],
    ['> [!note]  \n> - a', 'callout(bulletList(listItem(paragraph("a"))))'],
    ['> [!NOTE]', 'callout(paragraph)'],
    ['> [!NOTE] a', 'blockquote(paragraph("[!NOTE] a"))'],
    ['> [!OTHER]', 'blockquote(paragraph("[!OTHER]"))'],
    ['$$\nx\n$$', 'mathBlock("x")'],
    ['$$ x $$', 'mathBlock("x")'],
    ['$$\\begin{a}\n- x\n\\end{a}$$', 'mathBlock("\\\\begin{a}\\n- x\\n\\\\end{a}")'],
    ['$$ is cheap, $$$ is not', 'paragraph("$$ is cheap, $$$ is not")'],
    ['[$x$](/a), $5 to $9', 'paragraph(link(math("$x$")), ", $5 to $9")'],
    ['a\n<Evidence id="e" />\nb', 'paragraph("a") evidence paragraph("b")'],
    [tabs('```\n</Tab>\n</Tabs>\n```'), 'tabs(tab(codeBlock("</Tab>\\n</Tabs>")))'],
    [tabs(tabs('a'), 'b'), 'tabs(tab(tabs(tab(paragraph("a")))), tab(paragraph("b")))'],
  ])('%j', (source, shape) => {
    expect(shapeOf(source)).toBe(shape);
    expect(shapeOf(canonical(parse(source)))).toBe(shape);
  });
});

test.each([
  'import Chart from "./chart.js"',
  'export const a = {b: 1}',
  '{process.exit(1)}',
  '<Chart data={load()} />',
  '<Question id={secret} />',
  '<Question id="a" answer="Yes" />',
  '<Tabs>\n<Tab label={name}>\n\na\n\n</Tab>\n</Tabs>',
  '<Tabs onClick="run()">\n<Tab label="a">\n\na\n\n</Tab>\n</Tabs>',
  '<Tabs>\n<Tab label="never closed">\n\na',
  '> <Tabs>\n> <Tab label="a">\n\n</Tab>\n</Tabs>',
])('what is not on the list is text: %j', (source) => {
  const blocks = parse(source);
  expect(blocks.join(' ')).not.toMatch(/tabs?\(|question/);
  expect(canonical(blocks)).toBe(`${source}\n`);
});

test('tabs nested past the limit are refused', () => {
  const source = `${'<Tabs>\n<Tab label="a">\n'.repeat(20_000)}${'</Tab>\n</Tabs>\n'.repeat(20_000)}`;
  expect(() => parse(source)).toThrow(/nests/);
});

test('math that dollars cannot hold is written as a math code block', () => {
  expect(exportAfter('$$\nx\n$$\n', replace('x', 'x\n\ny'))).toBe('```math\nx\n\ny\n```\n');
});

describe('a list that is indented by tabs keeps them', () => {
  const item = (text) => schema.nodes.listItem.create(null, parse(text));
  const addAfter = (text, node) => (tr) => tr.insert(tr.doc.resolve(find(tr, text)).after(-1), node);
  test.each([
    ['- a\n\t- b\n\t\t- c\n', replace('b', 'x'), '- a\n\t- x\n\t\t- c\n'],
    ['-\ta\n\t-\tb\n-\tc\n', replace('b', 'x'), '-\ta\n\t-\tx\n-\tc\n'],
    ['1. a\n\t1. b\n', addAfter('b', item('c')), '1. a\n\t1. b\n\t2. c\n'],
    ['- a\n\t- b\n', addAfter('b', item('c\n- d')), '- a\n\t- b\n\t- c\n\t\t- d\n'],
    ['- a\n\t- b\n\n- c\n\t- d\n', replace('d', 'x'), '- a\n\t- b\n\n- c\n\t- x\n'],
  ])('%j', (source, change, expected) => expect(exportAfter(source, change)).toBe(expected));
});

describe('a document stored under schema 1, with math as source and a callout as a quote', () => {
  const { origin } = stored;
  function exportOf(...changes) {
    const doc = new Y.Doc();
    Y.applyUpdate(doc, Buffer.from(stored.state, 'base64'));
    for (const change of changes) edit(doc, change);
    const blocks = readBlocks(doc);
    schema.topNodeType.create(null, blocks).check();
    return { blocks, text: finish(exportMarkdown(blocks, origin)) };
  }

  test('opens whole, and exports as it did', () => {
    const { blocks, text } = exportOf(() => {});
    expect(blocks.map((block) => block.type.name).slice(1, 4)).toEqual([
      'blockquote',
      'rawBlock',
      'paragraph',
    ]);
    expect(text).toBe(origin.source);
    expect(canonical(blocks)).toBe(stored.canonical);
  });

  test.each(['Careful', 'mc^2', 'holds', 'inside'])('changes only %j when that is edited', (word) => {
    expect(exportOf(replace(word, 'other')).text).toBe(origin.source.replace(word, 'other'));
  });

  test('keeps its blocks when one is put between them', () => {
    const { text } = exportOf(insert(2, 'New'), insert(1, 'New'));
    expect(text.replaceAll('New\n\n', '')).toBe(origin.source);
  });
});

import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../src/common/documents/digest.ts';
import { isSafeHref } from '../../src/common/documents/links.ts';
import { schema } from '../../src/common/documents/schema.ts';
import {
  blockStart,
  canonical,
  EVERYTHING,
  exportAfter,
  find,
  insert,
  parse,
  remove,
  replace,
} from './drafts.ts';

const names = (markdown) => parse(markdown).map((block) => block.type.name);

describe('an unedited file exports byte for byte', () => {
  test.each([
    ['every construct', EVERYTHING],
    ['CRLF and a BOM', `\uFEFF${EVERYTHING.replaceAll('\n', '\r\n')}`],
    ['mixed line ends', 'one\r\n\ntwo\r\rthree\n'],
    ['no final line end', '# a\nb'],
    ['blank lines all around', '\n \n\na  \n\t\n\n\nb\n\n\n'],
    ['nothing', ''],
    ['only blanks', ' \n\n'],
    ['an unclosed fence', 'a\n\n```js\ncode\n\n'],
    ['a label defined twice', '[a]\n\n[a]: /one\n[A]: /two\n'],
  ])('%s', (_, source) => expect(exportAfter(source)).toBe(source));
});

describe('reading', () => {
  test('finds every kind of block', () => {
    expect(names(EVERYTHING).join(' ')).toBe(
      'frontMatter heading paragraph bulletList orderedList bulletList blockquote codeBlock codeBlock table ' +
        'paragraph rawBlock callout tabs mathBlock question horizontalRule definition footnoteDefinition',
    );
  });

  test('prose that looks like markup stays prose, and gains no backslash', () => {
    const prose = 'Keep p95 <40ms, return Promise<void>, call /teams/{teamId}, pay $5 to $9.';
    let text = `${prose}\n`;
    for (let trip = 0; trip < 3; trip++) {
      expect(parse(text).map((block) => block.textContent)).toEqual([prose]);
      text = canonical(parse(text));
    }
    expect(text).toBe(`${prose}\n`);
  });

  test.each(['', '> '])(
    'the cells that a row has too many of keep their text when it is edited: %j',
    (quote) => {
      const rows = ['| Name | Type |', '|-|-|', '| id | `string | number` |', 'size | a \\| b | c | |'];
      const source = rows.map((row) => `${quote}${row}\n`).join('');
      expect(parse(source)[0].textContent).toBe('NameTypeidstring | numbersizea | b | c');
      expect(exportAfter(source)).toBe(source);
      expect(exportAfter(source, replace('id', 'key'))).toContain('| key | `string \\| number` |');
    },
  );

  test('HTML is text, and is written as it was even when its paragraph is edited', () => {
    const source = '<script>alert(1)</script>\n\n<!-- note -->\n\nSee <img src=x onerror="a_b(*c*)"> here\n';
    expect(names(source)).toEqual(['rawBlock', 'rawBlock', 'paragraph']);
    expect(parse(source)[2].children.every((node) => node.isText)).toBe(true);
    expect(canonical(parse(source))).toBe(source);
    expect(exportAfter(source, replace('here', 'there'))).toBe(source.replace('here', 'there'));
  });

  test('CRLF and LF give the same content and digests', () => {
    const crlf = parse(EVERYTHING.replaceAll('\n', '\r\n'));
    expect(crlf.map(digestOf)).toEqual(parse(EVERYTHING).map(digestOf));
    expect(crlf.some((block) => block.textContent.includes('\r'))).toBe(false);
  });

  test.each([
    ['https://example.com', true],
    ['mailto:owner@example.com', true],
    ['../plan.md#goals', true],
    ['javascript:alert(1)', false],
    [' \tJaVa\nScript:alert(1)', false],
    ['data:text/html,hello', false],
    ['file:///etc/hosts', false],
  ])('%j may be followed: %s', (href, safe) => expect(isSafeHref(href)).toBe(safe));
});

describe('an edit changes only what it touches', () => {
  test.each([
    ['a word in a wrapped paragraph', 'by hand', 'by foot'],
    ['a nested list item', 'nested', 'inner'],
    ['a numbered item', 'four', 'five'],
    ['a line of code', 'a = 1', 'a = 2'],
    ['front matter', 'Plan', 'Draft'],
  ])('%s', (_, before, after) => {
    const lines = exportAfter(EVERYTHING, replace(before, after)).split('\n');
    const changed = lines.filter((line, index) => line !== EVERYTHING.split('\n')[index]);
    expect(changed).toEqual([expect.stringContaining(after)]);
  });

  test('a cell', () => {
    expect(exportAfter(EVERYTHING, replace('22', '23'))).toBe(
      EVERYTHING.replace('| c     |    22 |', '| c | 23 |'),
    );
  });

  test('a heading after front matter', () => {
    expect(exportAfter('---\na:   1\n---\n# Old\n', replace('Old', 'New'))).toBe('---\na:   1\n---\n# New\n');
  });

  test('new lines take the line ends of the file', () => {
    expect(exportAfter('\uFEFFa\r\n\r\nb\r\n', insert(1, '- x\n- y'))).toBe(
      '\uFEFFa\r\n\r\n- x\r\n- y\r\n\r\nb\r\n',
    );
  });

  test('an edit that is taken back, or a block that is moved, keeps its source', () => {
    expect(exportAfter('__a__\n', replace('a', 'b'), replace('b', 'a'))).toBe('__a__\n');
    expect(exportAfter('__a__\n\nb\n', remove(0), insert(1, '**a**'))).toBe('b\n\n__a__\n');
  });

  test('math, callouts and diagrams survive an edit beside them', () => {
    const source =
      '> [!NOTE]\n> So $a_i * \\{b\\} * c_j$ holds.\n>\n> $$\n> \\{x\\}\n> - y\n> $$\n>\n> ```mermaid\n> a --> b\n> ```\n';
    expect(canonical(parse(source))).toBe(source);
    expect(exportAfter(source, replace('holds', '*holds*'))).toBe(source.replace('holds', '\\*holds\\*'));
  });

  test('a line break in a cell keeps the table', () => {
    const addBreak = (tr) => tr.insert(find(tr, 'two'), schema.nodes.hardBreak.create());
    const exported = exportAfter('| a | b |\n|-|-|\n| onetwo | c |\n', addBreak);
    expect(exported).toBe('| a | b |\n|-|-|\n| one<br>two | c |\n');
    expect(parse(exported)[0].lastChild.firstChild.firstChild.child(1).type.name).toBe('hardBreak');
  });
});

describe('an edit does not change how its neighbours are read', () => {
  const toParagraph = (index) => (tr) =>
    tr.setBlockType(blockStart(tr, index) + 1, undefined, schema.nodes.paragraph, tr.doc.child(index).attrs);

  test.each([
    ['a heading becomes text', 'a\n# b\nc\n', toParagraph(1), 'a\n\nb\n\nc\n'],
    ['a heading above a rule becomes text', '# a\n---\n', toParagraph(0), 'a\n\n---\n'],
    ['two lists meet', '- a\n\nb\n\n- c\n', remove(1), '- a\n\n* c\n'],
    ['a list is added before a list', 'a\n\n- c\n', insert(1, '- b'), 'a\n\n* b\n\n- c\n'],
    ['indented code comes after a list', '- a\n\nb\n\n    c\n', remove(1), '- a\n\n```\nc\n```\n'],
    ['text follows an unclosed fence', '```\na\n', insert(1, 'b'), '```\na\n```\n\nb\n'],
    ['a comment loses its end', '<!-- a -->\n\nb\n', replace('-->', 'c'), '```\n<!-- a c\n```\n\nb\n'],
    ['a rule becomes the first line', 'a\n\n---\n\nb\n\n---\n', remove(0), '\n---\n\nb\n\n---\n'],
    ['a definition is removed', '[a] b\n\n[a]: /x\n', remove(1), '[a](/x) b\n'],
    ['a definition is added', '[a] b\n', insert(1, '[a]: /x'), '\\[a\\] b\n\n[a]: /x\n'],
    ['front matter gains a fence', '---\na\n---\nb\n', replace('a', '---\nc'), '```yaml\n---\nc\n```\nb\n'],
  ])('%s', (_, source, change, expected) => expect(exportAfter(source, change)).toBe(expected));
});

test('the canonical form renders as the source does, by another parser', () => {
  const render = (markdown) =>
    micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  // That parser knows neither math nor our components, and shows the callout's marker as it is spelled.
  const source = EVERYTHING.replace(/<Tabs>[\s\S]*"q1"\/>/, '').replace('!Warning', '!WARNING');
  const written = canonical(parse(source));
  expect(written).toContain('# Setext title\n\nSome *emphasis*, **strength**');
  expect(render(written)).toBe(render(source));
  expect(canonical(parse(written))).toBe(written);
});

describe('a pathological text', () => {
  test.each([
    ['deep quotes', `${'>'.repeat(100_000)} a`, /line 1 nests/],
    ['deep lists', `a\n\n${'- '.repeat(50_000)}a`, /line 3 nests/],
    ['deep footnotes', `${'[^a]: '.repeat(50_000)}a`, /nests/],
    ['brackets', '['.repeat(1_000_000), /brackets/],
    ['short lines', 'a\n\n'.repeat(600_000), /150,000 lines/],
    ['tiny cells', `|a|b|\n|-|-|\n${'|a|b|\n'.repeat(120_000)}`, /blocks, cells/],
    ['quotes that break off', '> # a\nb\n'.repeat(50_000), /quotes before line/],
    ['a long address used often', `[a]: /${'x'.repeat(500_000)}\n\n${'[a]\n\n'.repeat(1000)}`, /addresses/],
  ])('is refused by name: %s', (_, source, cause) => {
    expect(() => parse(source)).toThrow(
      expect.objectContaining({ code: 'too_large', message: expect.stringMatching(cause) }),
    );
  });

  test.each([
    ['brackets', `${'['.repeat(9000)}a${']'.repeat(9000)}`],
    ['emphasis', `${'*a **b '.repeat(3000)}c${'** d*'.repeat(3000)}`],
    ['images', `${'!['.repeat(5000)}a${'](b)'.repeat(5000)}`],
  ])('is kept when under the limits: nested %s', (_, source) => {
    expect(exportAfter(source)).toBe(source);
    expect(parse(canonical(parse(source)))[0].textContent).toBe(parse(source)[0].textContent);
  });
});

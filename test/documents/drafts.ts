import { EditorState } from '@tiptap/pm/state';
import { initProseMirrorDoc, updateYFragment } from 'y-prosemirror';
import * as Y from 'yjs';
import { exportMarkdown } from '../../src/common/documents/markdown/export.ts';
import { importMarkdown } from '../../src/common/documents/markdown/import.ts';
import { parseMarkdown } from '../../src/common/documents/markdown/parse.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { contentOf, readBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';

export function parse(markdown) {
  return finish(parseMarkdown(markdown)).map((block) => block.node);
}

export function canonical(blocks) {
  return finish(exportMarkdown(blocks));
}

export function copyOf(doc) {
  const copy = new Y.Doc();
  Y.applyUpdate(copy, Y.encodeStateAsUpdate(doc));
  return copy;
}

/** Changes a shared document the way the editor does: as a ProseMirror transaction, through y-prosemirror. */
export function edit(doc, change) {
  const { doc: node, meta } = initProseMirrorDoc(contentOf(doc), schema);
  const { tr } = EditorState.create({ doc: node });
  change(tr);
  updateYFragment(doc, contentOf(doc), tr.doc, meta);
}

/** The position at which some text starts. */
export function find(tr, text) {
  let found = -1;
  tr.doc.descendants((node, position) => {
    if (found < 0 && node.isText && node.text.includes(text)) found = position + node.text.indexOf(text);
  });
  if (found < 0) throw new Error(`"${text}" is not in the document`);
  return found;
}

export const replace = (text, by) => (tr) => tr.insertText(by, find(tr, text), find(tr, text) + text.length);

export const blockStart = (tr, index) => tr.doc.resolve(0).posAtIndex(index);

export const remove = (index) => (tr) => tr.delete(blockStart(tr, index), blockStart(tr, index + 1));

export const insert = (index, markdown) => (tr) => tr.insert(blockStart(tr, index), parse(markdown));

/** Imports a text, makes the changes, and exports it. */
export function exportAfter(source, ...changes) {
  const imported = finish(importMarkdown(source));
  const doc = copyOf(imported.doc);
  for (const change of changes) edit(doc, change);
  return finish(exportMarkdown(readBlocks(doc), JSON.parse(JSON.stringify(imported.origin))));
}

export const EVERYTHING = `---
title:   "Plan"
tags: [a,   b]
---

Setext title
============

Some _emphasis_, __strength__, ~~doubt~~ and \`\` co\`de \`\`,
wrapped by hand, with a [link](<https://example.com/a b> 'Title'), a [reference][Docs],
https://example.com/bare_one and <https://example.com/angle>.[^note]  
After a hard break.


* first
* second
    * nested

3) three
4) four

- [ ] open
- [x] done

> quoted
lazily

    indented code

~~~ts title="a"
let a = 1;
~~~

| Name  | Count |
|:------|------:|
| a \\| b |     1 |
| c     |    22 |

[![Badge](https://example.com/badge.svg)](https://example.com/ci)

<details>
<summary>More</summary>
</details>

> [!Warning]
> Mind $a_i * b$.

<Tabs>
  <Tab label="One &amp; all">

first tab

  </Tab>

  <Tab label="Two">

* in a tab

</Tab>
</Tabs>

$$ x^2 $$

<Question  id="q1"/>

* * *

[docs]:   https://example.com/docs  "The docs"
[^note]: A footnote

    with two paragraphs.
`;

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { yXmlFragmentToProseMirrorRootNode } from 'y-prosemirror';
import * as Y from 'yjs';
import { checkUpdate } from '../../src/common/documents/check-update.ts';
import { appearanceOf, spansOf } from '../../src/common/documents/markdown/spans.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { contentOf, readBlocks, writeBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { block, documents } from './arbitrary-blocks.ts';
import { blockStart, canonical, copyOf, EVERYTHING, exportAfter, parse } from './drafts.ts';

const RUNS = { seed: Number(process.env.SEED ?? 20_260), numRuns: Number(process.env.RUNS ?? 300) };

/** What a reader sees of a block. A list's marker and spacing may have to give way to its neighbours. */
function looks(node) {
  const { id: _id, marker: _marker, tight: _tight, ...attrs } = node.attrs;
  const content = node.inlineContent && !node.type.spec.code;
  const inside = content
    ? appearanceOf(spansOf(node.children), true)
    : node.children.map((child) => child.text ?? looks(child));
  return { type: node.type.name, attrs, inside };
}

test('every node and mark survives Yjs and Markdown', () => {
  const seen = new Set(['doc']);
  const property = fc.property(documents, (blocks) => {
    const doc = new Y.Doc();
    doc.transact((transaction) => {
      finish(writeBlocks(contentOf(doc), blocks));
      checkUpdate(doc, transaction);
    });
    const root = schema.topNodeType.create(null, readBlocks(copyOf(doc)));
    expect(root.toJSON()).toEqual(schema.topNodeType.create(null, blocks).toJSON());
    expect(yXmlFragmentToProseMirrorRootNode(contentOf(doc), schema).toJSON()).toEqual(root.toJSON());

    const markdown = canonical(root.children);
    expect(parse(markdown).map(looks), markdown).toEqual(blocks.map(looks));
    expect(exportAfter(markdown)).toBe(markdown);
    root.descendants((node) => {
      for (const { type } of [node, ...node.marks]) seen.add(type.name);
    });
  });
  fc.assert(property, RUNS);
  expect([...seen].sort()).toEqual([...Object.keys(schema.nodes), ...Object.keys(schema.marks)].sort());
});

test('after any blocks are added, removed or moved, the export reads as the document does', () => {
  const source = `${EVERYTHING}# Close\n- a\n***\n1. b\n> c\n\n  - d\n\n[e]: /e\n    [f]: /f\ng\n<!-- h -->\n\`\`\`\nunclosed\n`;
  const change = fc.record({
    from: fc.nat(),
    to: fc.nat(),
    kind: fc.constantFrom('add', 'remove', 'move'),
    block,
  });
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 6 }), (changes) => {
    let expected = [];
    const exported = exportAfter(source, (tr) => {
      // The front matter stays first, and the footnote that the text refers to stays defined.
      const pick = (number) => 1 + (number % (tr.doc.childCount - 1));
      for (const { from, to, kind, block: added } of changes) {
        const moved = tr.doc.child(pick(from));
        if (kind === 'remove' && moved.type.name === 'footnoteDefinition') continue;
        if (kind !== 'add') tr.delete(blockStart(tr, pick(from)), blockStart(tr, pick(from) + 1));
        if (kind !== 'remove')
          tr.insert(blockStart(tr, 1 + (to % tr.doc.childCount)), kind === 'add' ? added : moved);
      }
      tr.insert(blockStart(tr, 1), parse('[^n]: note'));
      expected = tr.doc.children;
    });
    expect(parse(exported).map(looks), exported).toEqual(expected.map(looks));
  });
  fc.assert(property, RUNS);
});

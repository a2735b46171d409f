import { type AnyExtension, Extension, Mark, Node } from '@tiptap/core';
import type { NodeSpec } from '@tiptap/pm/model';
import { type MarkName, markSpecs, type NodeName, nodeSpecs } from '../../../common/documents/schema.ts';
import { ownRule } from './clipboard-html.ts';
import { MARK_HTML, NODE_HTML } from './html.ts';
import type { NodeViews } from './node-views.ts';
import type { Opening } from './opening.ts';

/** Tiptap wants an extension for each node and mark. Their structure comes from the shared specs alone. */
export function schemaExtensions(views: NodeViews, opening: Opening): AnyExtension[] {
  const nodes = Object.entries<NodeSpec>(nodeSpecs).map(([name, { group }]) =>
    Node.create({
      name,
      group,
      topNode: name === 'doc',
      addNodeView() {
        const view = views[name as NodeName];
        return group?.startsWith('block') || name === 'frontMatter' ? opening.around(view) : (view ?? null);
      },
    }),
  );
  const marks = Object.keys(markSpecs).map((name) =>
    Mark.create({ name, keepOnSplit: ['bold', 'italic'].includes(name), exitable: name === 'code' }),
  );
  const html = Extension.create({
    name: 'html',
    extendNodeSchema({ name }) {
      const spec: NodeSpec = nodeSpecs[name as NodeName];
      const { toDOM, parseDOM = [] } = NODE_HTML[name as NodeName];
      return toDOM ? { toDOM, parseDOM: [ownRule(name, spec), ...parseDOM], tableRole: spec.tableRole } : {};
    },
    extendMarkSchema({ name }) {
      const { toDOM, parseDOM = [] } = MARK_HTML[name as MarkName];
      return { toDOM, parseDOM: [ownRule(name, markSpecs[name as MarkName]), ...parseDOM] };
    },
  });
  return [...nodes, ...marks, html];
}

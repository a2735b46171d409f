// Markdown that turns into what it means as it is typed.
import { InputRule, markInputRule, textblockTypeInputRule, wrappingInputRule } from '@tiptap/core';
import type { MarkType, NodeType, Schema } from '@tiptap/pm/model';
import { CALLOUT_KINDS, nameOf } from '../../../common/documents/schema.ts';
import { insertBlock } from './blocks.ts';

export function inputRules(schema: Schema): InputRule[] {
  const node = (name: string): NodeType => schema.nodes[name] as NodeType;
  const mark = (name: string, find: RegExp): InputRule =>
    markInputRule({ find, type: schema.marks[name] as MarkType });
  return [
    textblockTypeInputRule({
      find: /^(#{1,6}) $/,
      type: node('heading'),
      getAttributes: (match) => ({ level: match[1]?.length }),
    }),
    textblockTypeInputRule({
      find: /^```([\w+#-]*)[ \n]$/,
      type: node('codeBlock'),
      getAttributes: (match) => ({ info: match[1] }),
    }),
    textblockTypeInputRule({ find: /^\$\$[ \n]$/, type: node('mathBlock') }),
    callout,
    formula,
    wrappingInputRule({ find: /^> $/, type: node('blockquote') }),
    wrappingInputRule({ find: /^[-+*] $/, type: node('bulletList') }),
    wrappingInputRule({
      find: /^(\d{1,3})\. $/,
      type: node('orderedList'),
      getAttributes: (match) => ({ start: Number(match[1]) }),
      joinPredicate: (match, list) => list.attrs.start + list.childCount === Number(match[1]),
    }),
    task,
    rule,
    link,
    bareLink,
    mark('code', /(?<!`)`([^`]+)`$/),
    mark('bold', /(?<=^|[\s(])\*\*([^*\s](?:[^*]*[^*\s])?)\*\*$/),
    mark('bold', /(?<=^|[\s(])__([^_\s](?:[^_]*[^_\s])?)__$/),
    mark('italic', /(?<=^|[\s(])\*([^*\s](?:[^*]*[^*\s])?)\*$/),
    mark('italic', /(?<=^|[\s(])_([^_\s](?:[^_]*[^_\s])?)_$/),
    mark('strike', /(?<=^|[\s(])~~([^~\s](?:[^~]*[^~\s])?)~~$/),
  ].map(outsideBackticks);
}

/** After an opening backtick comes code, and after a dollar may come TeX, whose asterisks and underscores must stay. */
function outsideBackticks({ find, handler }: InputRule): InputRule {
  return new InputRule({
    find,
    handler(props) {
      const before = props.match.input?.slice(0, props.match.index) ?? '';
      return before.split('`').length % 2 === 0 || /(?:^|\s)\$[^\s\d$][^$]*[\\^_{][^$]*$/.test(before)
        ? null
        : handler(props);
    },
  });
}

const task = new InputRule({
  find: /^\[([ xX]?)\] $/,
  handler({ state, range, match, chain }) {
    const $start = state.doc.resolve(range.from);
    const parent = nameOf($start.node(-1));
    if (parent === 'tableCell' || nameOf($start.parent) !== 'paragraph') return null;
    const steps = chain().deleteRange(range);
    if (parent !== 'listItem' || $start.index(-1) > 0) steps.wrapInList('bulletList');
    const checked = /x/i.test(match[0]);
    steps
      .command(({ tr }) => Boolean(tr.setNodeAttribute(tr.selection.$from.before(-1), 'checked', checked)))
      .run();
  },
});

const callout = new InputRule({
  find: new RegExp(`^\\[!(${CALLOUT_KINDS.join('|')})\\][ \\n]$`, 'i'),
  handler({ state, range, match, chain }) {
    const $start = state.doc.resolve(range.from);
    const attrs = { kind: match[1]?.toLowerCase() };
    if (nameOf($start.node(-1)) === 'tableCell') return null;
    if (nameOf($start.node(-1)) !== 'blockquote' || $start.index(-1) > 0)
      chain().deleteRange(range).wrapIn('callout', attrs).run();
    else
      state.tr
        .delete(range.from, range.to)
        .setNodeMarkup($start.before(-1), state.schema.nodes.callout, { ...$start.node(-1).attrs, ...attrs });
  },
});

/** `$5-$9` and `$HOME/$USER` are typed too, so a formula must end as formulas do. */
const formula = new InputRule({
  find: /(?<![\p{L}\d$\\])\$(?!\s)[^$`\n\ufffc]{0,1999}[\p{L}\d})\]|!]\$$/u,
  handler({ state: { tr, schema }, range, match: [source] }) {
    const marks = schema.mark('math').addToSet(tr.doc.resolve(range.to).marks());
    tr.replaceWith(range.from, range.to, schema.text(source, marks)).removeStoredMark(schema.mark('math'));
  },
});

const rule = new InputRule({
  find: /^(?:---|\*\*\* |___ )$/,
  handler({ state: { tr, schema }, range }) {
    const $end = tr.doc.resolve(range.to);
    if ($end.pos < $end.end() || nameOf($end.node(-1)) === 'tableCell') return null;
    insertBlock(tr.delete(range.from, range.to), schema.node('horizontalRule'));
  },
});

const link = new InputRule({
  find: /(!?)\[([^[\]]+)\]\(([^\s()]+)\)$/,
  handler({ state: { tr, schema }, range, match: [, isImage, text = '', href] }) {
    const linked = isImage
      ? schema.node('image', { src: href, alt: text })
      : schema.text(text, [schema.mark('link', { href })]);
    tr.replaceWith(range.from, range.to, linked);
  },
});

const bareLink = new InputRule({
  find: /(?<=^|[\s(])(https?:\/\/[^\s()]*[^\s().,;:!?'"])[).,;:!?'"]* $/,
  handler({ state: { tr, schema }, range: { from }, match: [, href = ''] }) {
    const mark = schema.mark('link', { href, bare: true });
    if (tr.doc.rangeHasMark(from, from + href.length, mark.type)) return null;
    tr.addMark(from, from + href.length, mark);
  },
});

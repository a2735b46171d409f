import type { Definition, Nodes, Root, Table } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { type ComponentType, createElement, Fragment, memo, type ReactElement, type ReactNode } from 'react';
import { ATTACHMENT_SCHEME } from '../../common/attachments.ts';
import styles from './markdown.module.css';

/** A list of 300,000 characters takes the parser seconds and half a gigabyte. */
const MAX_FORMATTED_LENGTH = 200_000;

const TAGS = {
  root: Fragment,
  paragraph: 'p',
  blockquote: 'blockquote',
  strong: 'strong',
  emphasis: 'em',
  delete: 'del',
} as const;

interface MarkdownProps {
  source: string;
  /** Shows an image that is attached to what holds the text. */
  Attachment?: ComponentType<{ name: string; alt: string }>;
  /** Shows a fenced block that names its language. */
  Code?: ComponentType<{ text: string; language: string }>;
}

type Scope = Omit<MarkdownProps, 'source'> & { root: Root };

/** Markdown as React elements. HTML in it stays text, and an image from elsewhere is a link, so nothing is run or fetched. */
export const Markdown = memo(function Markdown(props: MarkdownProps): ReactElement {
  return <div className={styles.markdown}>{renderSource(props)}</div>;
});

function renderSource({ source, ...parts }: MarkdownProps): ReactNode {
  if (source.length > MAX_FORMATTED_LENGTH)
    return (
      <>
        <p>
          <em>This text is too long to format.</em>
        </p>
        <pre>{source}</pre>
      </>
    );
  try {
    const root = fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
    return render(root, { root, ...parts });
  } catch (error) {
    // Thousands of nested quotes overflow the stack, and one cell must not take the page down.
    if (error instanceof RangeError) return <pre>{source}</pre>;
    throw error;
  }
}

function render(node: Nodes, scope: Scope): ReactNode {
  const children = 'children' in node ? node.children.map((child) => render(child, scope)) : [];
  switch (node.type) {
    case 'text':
    case 'html':
      return node.value;
    case 'heading':
      return createElement(`h${Math.min(node.depth + 1, 6)}`, null, ...children);
    case 'inlineCode':
      return <code>{node.value}</code>;
    case 'code':
      return scope.Code && node.lang ? (
        <scope.Code text={node.value} language={node.lang} />
      ) : (
        <pre>{node.value}</pre>
      );
    case 'break':
      return <br />;
    case 'thematicBreak':
      return <hr />;
    case 'list':
      return createElement(node.ordered ? 'ol' : 'ul', { start: node.start ?? undefined }, ...children);
    case 'listItem':
      return createElement('li', { 'data-checked': node.checked ?? undefined }, ...children);
    case 'link':
      return link(node.url, children);
    case 'image':
      return image(node.url, node.alt, scope);
    case 'linkReference':
      return link(definedUrl(scope, node.identifier), children);
    case 'imageReference':
      return image(definedUrl(scope, node.identifier), node.alt, scope);
    case 'footnoteReference':
      return <sup>{node.label}</sup>;
    case 'footnoteDefinition':
      return createElement('aside', null, <sup>{node.label}</sup>, ...children);
    case 'table':
      return table(node, scope);
    default:
      return node.type in TAGS && createElement(TAGS[node.type as keyof typeof TAGS], null, ...children);
  }
}

function definedUrl({ root }: Scope, identifier: string): string {
  const isIt = (node: Nodes): node is Definition =>
    node.type === 'definition' && node.identifier === identifier;
  return root.children.find(isIt)?.url ?? '';
}

function image(url: string, alt: string | null | undefined, { Attachment }: Scope): ReactNode {
  if (!Attachment || !url.startsWith(ATTACHMENT_SCHEME)) return link(url, [alt || 'Image']);
  return <Attachment name={url.slice(ATTACHMENT_SCHEME.length)} alt={alt ?? ''} />;
}

function link(url: string, children: ReactNode[]): ReactNode {
  if (!/^(https?:|mailto:|\/)/i.test(url)) return createElement(Fragment, null, ...children);
  return createElement('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, ...children);
}

function table({ children: rows, align }: Table, scope: Scope): ReactNode {
  const [head, ...body] = rows.map((row, rowIndex) => {
    const cells = row.children.map(({ children }, index) => {
      const style = { textAlign: align?.[index] ?? 'left' };
      return createElement(
        rowIndex === 0 ? 'th' : 'td',
        { style },
        ...children.map((child) => render(child, scope)),
      );
    });
    return createElement('tr', null, ...cells);
  });
  return createElement('table', null, <thead>{head}</thead>, createElement('tbody', null, ...body));
}

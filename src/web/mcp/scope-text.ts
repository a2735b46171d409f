import type { Scope } from '../../common/mcp/scopes.ts';

export const SCOPE_TEXT: Record<Scope, { word: string; title: string; detail: string }> = {
  'mcp:read': {
    word: 'Read',
    title: 'Read your work',
    detail: 'Notebooks, documents, code and runs.',
  },
  'mcp:query': {
    word: 'Query',
    title: 'Query your data',
    detail: 'Run SQL on connectors and files, and see rows.',
  },
  'mcp:write': {
    word: 'Write',
    title: 'Make changes',
    detail: 'Edit, share, delete and launch coding agents. With queries allowed, also write to databases.',
  },
};

/** The part of a return address that says who gets the access: a site, or an app's own scheme. */
export function destinationOf(returnsTo: string): string {
  const { protocol, host } = new URL(returnsTo);
  return protocol.startsWith('http') ? host : `${protocol}//${host}`;
}

export const SCOPES = ['mcp:read', 'mcp:query', 'mcp:write'] as const;
export type Scope = (typeof SCOPES)[number];

/** The known scopes in a list that is separated by spaces, as OAuth writes one. */
export function scopesIn(text: string): Scope[] {
  const words = text.split(' ');
  return SCOPES.filter((scope) => words.includes(scope));
}

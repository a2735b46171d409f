import type { Selection } from './views.ts';

export function hasConditions({ filters, search }: Selection): boolean {
  return Boolean(filters?.length || search);
}

import type * as Y from 'yjs';
import { MAX_CELL_NAME_LENGTH } from './limits.ts';
import { cellsOf } from './model.ts';

/** The names of a notebook's cells in lower case, leaving out one cell's if asked. */
export function takenNames(doc: Y.Doc, exceptId?: string): Set<string> {
  const names = new Set<string>();
  for (const [id, fields] of cellsOf(doc)) {
    const name = fields.get('name');
    if (id !== exceptId && typeof name === 'string') names.add(name.toLowerCase());
  }
  return names;
}

/** `wanted` if it is free, else the first free one of `wanted_2`, `wanted_3` and so on. */
export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  const stem = wanted.replace(/_\d{1,3}$/, '');
  let name = wanted;
  for (let count = 2; taken.has(name.toLowerCase()); count++) {
    const suffix = `_${count}`;
    name = [...stem].slice(0, MAX_CELL_NAME_LENGTH - suffix.length).join('') + suffix;
  }
  return name;
}

/** How a cell is offered in a list: by its name, or else by how it starts. */
export function labelOfCell({ name, source }: { name: string | null; source: string }): string {
  return name ?? source.trim().replace(/\s+/g, ' ').slice(0, 80);
}

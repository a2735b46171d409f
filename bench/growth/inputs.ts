import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../../test/repositories/clones.ts';

export function listOf<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export async function inTurn<Item>(count: number, make: (index: number) => Promise<Item>): Promise<Item[]> {
  const items: Item[] = [];
  while (items.length < count) items.push(await make(items.length));
  return items;
}

export function fileOf(name: string, text: string): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, text);
  return path;
}

// Finds the rows in a JSON file.
import { type JsonScanner, stringOf } from './scanner.ts';

const MAX_WRAPPER_DEPTH = 4;

export interface Visitor {
  /** An item of the array at `path`, which is empty for the top of the file. */
  item(path: string, json: string): void;
  /** A member of a wrapping object that is neither an array nor an object. */
  other?(path: string): void;
}

/** Goes through values that follow one another, as in JSON Lines. */
export async function walkLines(scanner: JsonScanner, visitor: Visitor): Promise<void> {
  while ((await scanner.peek()) !== undefined) visitor.item('', await scanner.value());
}

/** Goes through the arrays in one value, holding an item at a time. */
export async function walkValue(scanner: JsonScanner, visitor: Visitor, keys: string[] = []): Promise<void> {
  const path = keys.join('.');
  if (await scanner.take('[')) {
    if (await scanner.take(']')) return visitor.other?.(path);
    do visitor.item(path, await scanner.value());
    while (await scanner.take(','));
    return scanner.expect(']');
  }
  if (keys.length < MAX_WRAPPER_DEPTH && (await scanner.take('{'))) {
    if (await scanner.take('}')) return;
    do {
      if ((await scanner.peek()) !== '"') throw scanner.invalid();
      const key = stringOf(await scanner.value());
      await scanner.expect(':');
      await walkValue(scanner, visitor, [...keys, key || '""']);
    } while (await scanner.take(','));
    return scanner.expect('}');
  }
  await scanner.value();
  visitor.other?.(path);
}

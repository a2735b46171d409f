import { spacedOut } from '../common/words.ts';

/** A verb or field as the command line spells it: `dateOrder` is `date-order`. */
export function kebab(name: string): string {
  return spacedOut(name).replace(/[ _]/g, '-');
}

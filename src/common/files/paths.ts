// A path leads from the top of a place, with `/` between names. The top itself is the empty path.

const MAX_NAME_BYTES = 255;

export function isPath(path: string): boolean {
  const isName = (name: string): boolean =>
    !/^\.{0,2}$/.test(name) && new TextEncoder().encode(name).length <= MAX_NAME_BYTES;
  return !/[\0\p{Cs}]/u.test(path) && path.split('/').every(isName);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function pathIn(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** Where something named `name` goes: to `destination`, or into it if that ends with a slash. `./` is the top. */
export function pathAt(destination: string, name: string): string {
  return destination.endsWith('/') ? `${destination}${name}`.replace(/^\.\//, '') : destination;
}

/** Whether a path is that of the folder, or of something in it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** The folders that lead to a path, outermost first, without the top. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Made on first use, since that takes a start-up's time. */
let names: Intl.Collator | undefined;

/** Folders first, then as a person would sort the names. */
export function inListOrder(a: { path: string; kind: string }, b: { path: string; kind: string }): number {
  names ??= new Intl.Collator('en', { numeric: true });
  return Number(b.kind === 'folder') - Number(a.kind === 'folder') || names.compare(a.path, b.path);
}

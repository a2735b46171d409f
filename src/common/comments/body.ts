// A comment or message is plain text, in which `<@id>` names a member and `<#id>` a resource.

export type Sigil = '@' | '#';

export interface Reference {
  sigil: Sigil;
  id: string;
}

const REFERENCE = /(<[@#][0-9a-z]{24}>)/;

/** What stands for a resource that the reader may not view. */
export const HIDDEN_NAME = 'private';

export function tokenOf({ sigil, id }: Reference): string {
  return `<${sigil}${id}>`;
}

export function partsOf(body: string): (string | Reference)[] {
  return body
    .split(REFERENCE)
    .map((part, index) => (index % 2 ? { sigil: part[1] as Sigil, id: part.slice(2, -1) } : part));
}

export function idsIn(body: string, sigil: Sigil): string[] {
  const ids = partsOf(body).flatMap((part) =>
    typeof part !== 'string' && part.sigil === sigil ? part.id : [],
  );
  return [...new Set(ids)];
}

/** The body as a person reads it. */
export function spelledOut(body: string, named: { id: string; name: string }[]): string {
  const spell = ({ sigil, id }: Reference): string =>
    sigil + (named.find((each) => each.id === id)?.name ?? (sigil === '@' ? 'unknown' : HIDDEN_NAME));
  return partsOf(body)
    .map((part) => (typeof part === 'string' ? part : spell(part)))
    .join('');
}

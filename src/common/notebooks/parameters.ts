import type * as Y from 'yjs';
import type { ParameterDefinition } from '../parameters/definition.ts';
import { compare } from './model.ts';
import { positionBetween } from './position.ts';

/*
 * The Y.Map `parameters` goes from a name to the rest of its definition, and its position. That is one plain
 * value, so two edits never merge into a value that the type or the choices refuse.
 */
type StoredParameter = Omit<ParameterDefinition, 'name'> & { position: string };

export function parametersOf(doc: Y.Doc): Y.Map<StoredParameter> {
  return doc.getMap('parameters');
}

function inOrder(doc: Y.Doc): [string, StoredParameter][] {
  return [...parametersOf(doc)].sort((a, b) => compare(a[1].position, b[1].position) || compare(a[0], b[0]));
}

export function readParameters(doc: Y.Doc): ParameterDefinition[] {
  return inOrder(doc).map(([name, { position: _position, ...rest }]) => ({ name, ...rest }));
}

/** Adds a parameter at the end, or puts it in the place of the one that has, or had, that name. */
export function setParameter(
  doc: Y.Doc,
  { name, ...rest }: ParameterDefinition,
  formerName: string = name,
): void {
  const all = parametersOf(doc);
  const position =
    all.get(formerName)?.position ?? positionBetween(inOrder(doc).at(-1)?.[1].position ?? null, null);
  doc.transact(() => {
    if (formerName !== name) all.delete(formerName);
    // The copy leaves out fields that are undefined.
    all.set(name, JSON.parse(JSON.stringify({ ...rest, position })));
  });
}

export function deleteParameter(doc: Y.Doc, name: string): void {
  parametersOf(doc).delete(name);
}

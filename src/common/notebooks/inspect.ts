import * as Y from 'yjs';
import { AetherError } from '../errors.ts';
import { ID_PATTERN } from '../ids.ts';
import { parameterDefinition } from '../parameters/definition.ts';
import { MAX_PARAMETERS } from '../parameters/limits.ts';
import { cellSettings } from './cell.ts';
import { MAX_CELLS, MAX_SOURCE_LENGTH } from './limits.ts';
import { type CellMap, cellsOf, sourceOf } from './model.ts';
import { freeName, takenNames } from './names.ts';
import { parametersOf } from './parameters.ts';
import { isPosition } from './position.ts';

const storedSettings = cellSettings.partial().strict();

/**
 * Checks the cells and parameters that a transaction touched, and throws if no editor could have made them so.
 * Two valid edits can leave two cells with one name; the cell that got it last is renamed.
 */
export function inspectNotebook(doc: Y.Doc, transaction: Y.Transaction): void {
  const cells = cellsOf(doc);
  checkParameters(doc, transaction);
  const touched = touchedCells(cells, transaction);
  for (const [id, keys] of touched) {
    if (cells.has(id)) checkCell(id, cells.get(id), keys);
  }
  const wholeCells = [...touched].filter(([id, keys]) => keys === 'all' && cells.has(id));
  if (wholeCells.length > 0 && cells.size > MAX_CELLS) {
    throw refused(`A notebook holds at most ${MAX_CELLS} cells.`);
  }
  for (const [id, keys] of touched) {
    if (includes(keys, 'name')) keepNameUnique(doc, id);
  }
}

function checkParameters(doc: Y.Doc, transaction: Y.Transaction): void {
  const parameters = parametersOf(doc);
  const touched = [...transaction.changed].find(([type]) => Object.is(type, parameters))?.[1] ?? [];
  for (const name of touched) {
    if (name === null) throw refused('Parameters must be stored by name.');
    if (!parameters.has(name)) continue;
    if (parameters.size > MAX_PARAMETERS)
      throw refused(`A notebook holds at most ${MAX_PARAMETERS} parameters.`);
    const { position, ...fields } = { ...parameters.get(name) };
    if (!isPosition(position) || 'name' in fields) throw refused('A parameter must have a position.');
    const issue = parameterDefinition.safeParse({ ...fields, name }).error?.issues[0];
    if (issue) throw refused(`A parameter's ${issue.path.join('.') || 'definition'}: ${issue.message}.`);
  }
}

type TouchedKeys = Set<string | null> | 'all';

function includes(keys: TouchedKeys, key: string): boolean {
  return keys === 'all' || keys.has(key);
}

function touchedCells(cells: Y.Map<CellMap>, transaction: Y.Transaction): Map<string, TouchedKeys> {
  const touched = new Map<string, TouchedKeys>();
  const touch = (id: string | null | undefined, keys: TouchedKeys): void => {
    if (typeof id !== 'string') throw refused('Cells must be stored by id.');
    const known = touched.get(id) ?? new Set();
    touched.set(id, known === 'all' || keys === 'all' ? 'all' : new Set([...known, ...keys]));
  };
  for (const [type, keys] of transaction.changed) {
    const [root, cell, field] = pathTo(type);
    if (root === parametersOf(transaction.doc) && !cell) continue;
    if (root !== cells) throw refused('A notebook holds nothing but cells and parameters.');
    if (field) touch(cell?._item?.parentSub, new Set([field._item?.parentSub ?? null]));
    else if (cell) touch(cell._item?.parentSub, keys);
    else for (const id of keys) touch(id, 'all');
  }
  return touched;
}

type SharedType = Pick<Y.Map<unknown>, '_item' | 'parent'>;

function pathTo(type: SharedType): SharedType[] {
  const path: SharedType[] = [];
  for (let step: SharedType | null = type; step; step = step.parent) path.push(step);
  return path.reverse();
}

function checkCell(id: string, fields: unknown, keys: TouchedKeys): void {
  if (!ID_PATTERN.test(id) || !(fields instanceof Y.Map) || fields._start !== null) {
    throw refused('A cell must be a map of fields, under a valid id.');
  }
  const { source, position, ...settings } = Object.fromEntries(fields.entries());
  if (!(source instanceof Y.Text) || source instanceof Y.XmlText) throw refused('A cell must have a text.');
  if (includes(keys, 'source')) checkSource(sourceOf(fields));
  if (!isPosition(position)) throw refused('A cell must have a position.');
  const parsed = storedSettings.safeParse(settings);
  const issue = parsed.error?.issues[0];
  if (issue) throw refused(`A cell's ${issue.path.join('.') || 'settings'}: ${issue.message}.`);
  if (Object.values(settings).includes(undefined)) throw refused("A cell's settings must have values.");
}

function checkSource(source: Y.Text): void {
  if (source.length > MAX_SOURCE_LENGTH) {
    throw refused(`A cell holds at most ${MAX_SOURCE_LENGTH.toLocaleString('en')} characters.`);
  }
  for (let item = source._start; item; item = item.right) {
    if (item.deleted) continue;
    if (!(item.content instanceof Y.ContentString) || item.content.str.includes('\r')) {
      throw refused('A cell holds plain text, with \\n as its line end.');
    }
  }
  if (source._map.size > 0) throw refused("A cell's text has no attributes.");
}

function keepNameUnique(doc: Y.Doc, id: string): void {
  const fields = cellsOf(doc).get(id);
  const name = fields?.get('name');
  if (typeof name !== 'string') return;
  const free = freeName(name, takenNames(doc, id));
  if (free !== name) fields?.set('name', free);
}

function refused(message: string): AetherError {
  return new AetherError('edit_refused', message);
}

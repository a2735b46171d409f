// What an edit makes of a widget or a variable, and what it may refer to.

import { isChoice } from '../../common/dashboards/choices.ts';
import type { Definition, Variable, WidgetContent } from '../../common/dashboards/definition.ts';
import { kindShowing } from '../../common/dashboards/kinds.ts';
import { MAX_VARIABLES, MAX_WIDGETS } from '../../common/dashboards/limits.ts';
import { freePlace, withoutOverlaps } from '../../common/dashboards/placing.ts';
import { AetherError } from '../../common/errors.ts';
import { readCells } from '../../common/notebooks/model.ts';
import type { NewVariable, NewWidget } from '../../common/operations/dashboards.ts';
import { findCell } from '../notebooks/index.ts';
import { type Caller, may, type Need } from '../platform/index.ts';
import { widgetWithTables } from './naming.ts';
import type { Parts } from './parts.ts';
import { type Plans, variablesBehind } from './plans.ts';
import { faultOf } from './variables.ts';

export const EMPTY: Definition = {
  widgets: [],
  variables: [],
  settings: { refresh_seconds: 0, query_cache_seconds: 30, public_live: false },
};

const NO_CELL = { notebookId: null, cellId: null };
const NO_QUERY = { sql: null, connectorId: null, tables: {}, rowLimit: null };
const BLANK: WidgetContent = {
  kind: 'table',
  title: '',
  text: '',
  ...NO_CELL,
  ...NO_QUERY,
  chart: null,
  setsVariable: null,
};

type References = Partial<Pick<WidgetContent, 'connectorId' | 'notebookId' | 'tables'>>;

/** An editor must be able to see what they newly point at. */
export function needsToName(given: References | null | undefined, before?: References | null): Need[] {
  const { connectorId, notebookId, tables = {} } = given ?? {};
  const known = [before?.connectorId, before?.notebookId, ...Object.values(before?.tables ?? {})];
  return [
    ...(connectorId ? [may('view', 'connector', connectorId)] : []),
    ...(notebookId ? [may('view', 'notebook', notebookId)] : []),
    ...Object.values(tables).map((id) => may('view', 'table', id)),
  ].filter(({ id }) => !known.includes(id));
}

/** The given fields with what they name found: a cell, or the tables of their SQL. */
export async function withSources<Given extends Partial<WidgetContent>>(
  parts: Parts,
  caller: Caller,
  given: Given,
  before?: WidgetContent,
): Promise<Given> {
  return widgetWithTables(parts, caller, await withCell(parts, caller, given, before), before);
}

/** The given fields with their cell found by its id or name. A new widget takes its look from that cell. */
async function withCell<Given extends Partial<WidgetContent>>(
  { rooms, gate }: Parts,
  caller: Caller,
  given: Given,
  before?: WidgetContent,
): Promise<Given> {
  const notebookId = given.notebookId ?? before?.notebookId;
  const isSame = notebookId === before?.notebookId && given.cellId === before?.cellId;
  if (given.notebookId && !given.cellId && notebookId !== before?.notebookId)
    throw invalid('Say which cell of the notebook to show.');
  if (!given.cellId || isSame) return given;
  if (!notebookId) throw invalid('Say which notebook the cell is in.');
  await gate.standing(caller, 'notebook', notebookId);
  const {
    id: cellId,
    kind,
    name,
    chart,
    pivot,
    view,
  } = findCell(await rooms.read(notebookId, readCells), given.cellId);
  if (kind === 'markdown') throw invalid('That is a text cell. A text widget has its own text.');
  if (before) return { ...given, notebookId, cellId };
  const look = kindShowing({ view, chart });
  return { kind: look, title: chart?.title ?? name ?? '', chart, pivot, ...given, notebookId, cellId };
}

function kindOf({ chart, pivot, text }: Partial<WidgetContent>): WidgetContent['kind'] {
  if (chart) return chart.type === 'number' ? 'metric' : 'chart';
  if (pivot) return 'pivot';
  return text ? 'text' : 'table';
}

/** Giving one source takes away the other. */
export function changedContent(given: Partial<WidgetContent>, before?: WidgetContent): WidgetContent {
  if (given.sql && given.cellId) throw invalid('A widget shows a cell or has SQL of its own, not both.');
  const content = { ...(before ?? { ...BLANK, kind: kindOf(given) }), ...given };
  if (given.cellId) return { ...content, ...NO_QUERY };
  return content.sql !== null || content.notebookId === null ? { ...content, ...NO_CELL } : content;
}

export function withWidget(definition: Definition, id: string, { layout, ...given }: NewWidget): Definition {
  const { widgets } = definition;
  if (widgets.length >= MAX_WIDGETS) throw tooMany(MAX_WIDGETS, 'widgets');
  const content = changedContent(given);
  const place =
    layout ??
    freePlace(
      content.kind,
      widgets.map((widget) => widget.layout),
    );
  const added = { id, ...content, layout: place };
  return { ...definition, widgets: withoutOverlaps([...widgets, added], (widget) => widget === added) };
}

export function withVariable(
  definition: Definition,
  { formerName, index, ...given }: NewVariable & { formerName?: string; index?: number },
): Definition {
  const at = definition.variables.findIndex(({ name }) => name === (formerName ?? given.name));
  if (formerName !== undefined && at < 0) throw noSuchVariable(formerName);
  const others = definition.variables.filter((_, place) => place !== at);
  if (others.some(({ name }) => name === given.name))
    throw new AetherError('conflict', `There is a variable ${given.name} already.`);
  if (others.length >= MAX_VARIABLES) throw tooMany(MAX_VARIABLES, 'variables');
  const type = given.choices || given.optionsFrom ? 'choice' : 'text';
  const variable = checked({ type, value: null, ...definition.variables[at], ...given });
  return { ...definition, variables: others.toSpliced(index ?? (at < 0 ? others.length : at), 0, variable) };
}

function checked(given: Variable): Variable {
  const { choices = [], optionsFrom, allowAll, ...plain } = given;
  const chosenFrom = optionsFrom ? { optionsFrom } : { choices };
  const variable = isChoice(given) ? { ...plain, ...chosenFrom, allowAll: Boolean(allowAll) } : plain;
  const options = (optionsFrom ? [given.value ?? []].flat() : choices).map((value) => ({ value }));
  const fault = faultOf(variable, given.value, options);
  if (fault) throw invalid(`The default of ${given.name} ${fault}.`);
  return variable;
}

export function refuseCircles(variables: Variable[], options: Plans['options']): void {
  for (const [name, { uses }] of Object.entries(options)) {
    if (variablesBehind(uses, variables, options).includes(name))
      throw invalid(`The options of ${name} would depend on its own value.`);
  }
}

export function noSuchVariable(name: string): AetherError {
  return new AetherError('not_found', `The dashboard has no variable ${name}.`);
}

function tooMany(most: number, things: string): AetherError {
  return new AetherError('too_large', `A dashboard can have ${most} ${things}.`);
}

function invalid(message: string): AetherError {
  return new AetherError('invalid_input', message);
}

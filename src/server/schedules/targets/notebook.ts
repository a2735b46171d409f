import type * as Y from 'yjs';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { type NotebookContent, readContent } from '../../../common/notebooks/content.ts';
import { CELL_DEFAULTS } from '../../../common/notebooks/model.ts';
import type { PartChange } from '../../../common/operations/versions.ts';
import type { ParameterDefinition } from '../../../common/parameters/definition.ts';
import { inZone, withValues } from '../../../common/parameters/values.ts';
import { selectVisible, type Viewer } from '../../access/index.ts';
import { may } from '../../platform/index.ts';
import type { Given } from '../parts.ts';
import type { Performance, QueryPart, Target, Work } from './target.ts';

type PinnedCell = Pick<Cell, 'id' | 'kind' | 'name' | 'source' | 'connectorId' | 'rowLimit'>;

interface Revision {
  cells: PinnedCell[];
  parameters: ParameterDefinition[];
}

const NOTHING: Revision = { cells: [], parameters: [] };

/** Prose, charts and folding change nothing that runs, so nobody is asked about them. */
export function revisionOfNotebook(doc: Y.Doc): Revision {
  const { cells, parameters } = readContent(doc);
  return {
    cells: cells
      .filter(({ kind, source }) => kind !== 'markdown' && source.trim() !== '')
      .map(({ id, kind, name, source, connectorId, rowLimit }) => ({
        id,
        kind,
        name,
        source,
        connectorId,
        rowLimit,
      })),
    parameters,
  };
}

function contentOf({ cells, parameters }: Revision): NotebookContent {
  return { cells: cells.map((cell) => ({ ...CELL_DEFAULTS, ...cell })), parameters };
}

function queriesOf({ cells }: Revision): QueryPart[] {
  return cells.map(({ id, name }, index) => ({ id, label: name ?? `Query ${index + 1}` }));
}

function labelsOf(...revisions: Revision[]): (id: string) => string {
  const labels = new Map(revisions.flatMap(queriesOf).map(({ id, label }) => [id, label]));
  return (id) => labels.get(id) ?? id;
}

export function notebookTarget(parts: Given): Target<Revision> {
  const { rooms } = parts;
  return {
    access: (id) => may('run', 'notebook', id),
    needs(revision) {
      const labelOf = labelsOf(revision);
      const users = new Map(revision.cells.toReversed().map((cell) => [cell.connectorId, cell.id]));
      return [...users].flatMap(([connectorId, cellId]) =>
        connectorId
          ? [{ need: may('use', 'connector', connectorId), of: `the connector of ${labelOf(cellId)}` }]
          : [],
      );
    },
    connectors: ({ cells }) => cells.map(({ connectorId }) => connectorId),
    canOnlyRead: true,
    reportsAll: false,
    present: (_, id) => rooms.read(id, revisionOfNotebook),
    holding: (call, id, work) => rooms.edit(call, id, (doc, tx) => work(tx, revisionOfNotebook(doc))),
    queries: queriesOf,
    checkValues: ({ parameters }, params) => void withValues(parameters, params),
    compare: (viewer, before, after) => compare(parts, viewer, before ?? NOTHING, after),
    perform: (work, performance) => perform(parts, work, performance),
  };
}

function valuesAsText({ parameters }: Revision): string {
  return parameters.map(({ name, type, value }) => `${name} (${type}) = ${JSON.stringify(value)}`).join('\n');
}

async function compare(
  { notebooks, platform }: Given,
  viewer: Viewer,
  before: Revision,
  after: Revision,
): Promise<PartChange[]> {
  const { cells, parameters } = await notebooks.compare(contentOf(before), contentOf(after));
  const connectors = await selectVisible(platform.store.db, viewer)
    .where('resources.type', '=', 'connector')
    .execute();
  const labelOf = labelsOf(before, after);
  const changes = cells.map(({ cellId, ...change }): PartChange => {
    const connectorId = after.cells.find(({ id }) => id === cellId)?.connectorId;
    const connector = connectors.find(({ id }) => id === connectorId)?.name;
    const place = connectorId ? [`Runs on ${connector ?? 'a connector that you cannot see'}`] : [];
    return { ...change, label: labelOf(cellId), notes: [...change.notes, ...place] };
  });
  if (parameters.length === 0) return changes;
  const { diffText } = await import('../../../common/versions.ts');
  const lines = diffText(valuesAsText(before), valuesAsText(after));
  return [
    ...changes,
    { label: 'Parameters', change: 'changed', notes: lines.length > 0 ? [] : parameters, lines },
  ];
}

async function perform(
  { notebooks }: Given,
  { scheduleId, firingId, targetId, revision, params, timeZone, owner }: Work<Revision>,
  { signal, record }: Performance,
): Promise<void> {
  const labelOf = labelsOf(revision);
  await notebooks.run(owner, {
    notebookId: targetId,
    content: contentOf({ ...revision, parameters: inZone(revision.parameters, timeZone) }),
    params,
    scheduled: { scheduleId, firingId },
    signal,
    onEnded: ({ id }, outcome) => record({ id, label: labelOf(id), ...outcome }),
  });
}

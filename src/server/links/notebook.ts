import { attachmentsNamedIn } from '../../common/attachments.ts';
import { AetherError } from '../../common/errors.ts';
import { embeddableCells } from '../../common/links/charts.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { readCells } from '../../common/notebooks/model.ts';
import type { PageOfType } from '../../common/operations/visits.ts';
import { findCell, sharedResultIds } from '../notebooks/index.ts';
import { withoutInsideLinks } from './addresses.ts';
import type { Exhibits } from './exhibits.ts';
import type { Parts } from './parts.ts';
import type { Shown, Source, Visit } from './source.ts';

export function notebookSource({ platform, rooms }: Parts, exhibits: Exhibits): Source {
  /** The cells that the link reaches, each with its result unless that is folded away. */
  async function cellsOf({ link }: Visit): Promise<{ cell: Cell; shown: Shown | undefined }[]> {
    const resultIds = await sharedResultIds(platform.store.db, link.resource_id);
    const cells = await rooms.read(link.resource_id, readCells);
    return cells
      .filter(({ id }) => link.chart_id === null || link.chart_id === id)
      .map((cell) => {
        const { id: partId, chart, pivot } = cell;
        const resultId = cell.kind === 'markdown' || cell.hideOutput ? undefined : resultIds.get(partId);
        const view = link.chart_id === null ? cell.view : 'chart';
        return { cell, shown: resultId ? { partId, resultId, view, chart, pivot } : undefined };
      });
  }

  async function wholePage(visit: Visit): Promise<PageOfType<'notebook'>> {
    const cells: PageOfType<'notebook'>['cells'] = [];
    for (const { cell, shown } of await cellsOf(visit)) {
      const source = sourceOf(cell, visit.call.origin);
      const result = await exhibits.describe(visit, shown);
      if (source || result) cells.push({ id: cell.id, kind: cell.kind, source, result });
    }
    return { type: 'notebook', name: visit.link.name, cells };
  }

  return {
    async page(visit) {
      if (visit.link.chart_id === null) return wholePage(visit);
      const [embedded] = await cellsOf(visit);
      const result = await exhibits.describe(visit, embedded?.shown);
      return { type: 'chart', title: result?.chart?.title ?? '', result };
    },
    shown: async (visit, partId, resultId) =>
      (await cellsOf(visit)).find(({ shown }) => shown?.partId === partId && shown.resultId === resultId)
        ?.shown,
    async images({ link }) {
      const cells = await rooms.read(link.resource_id, readCells);
      return attachmentsNamedIn(cells.filter(({ kind }) => kind === 'markdown').map(({ source }) => source));
    },
    async prepare({ input: { id: notebookId, chart: ref } }) {
      if (ref === undefined) return undefined;
      const cells = await rooms.read(notebookId, readCells);
      const { id } = findCell(cells, ref);
      const chart = embeddableCells(cells).find((each) => each.id === id);
      if (chart) return chart;
      throw new AetherError('invalid_input', 'chart: that cell shows no chart.', {
        remedy: 'Show its result as a chart first.',
      });
    },
  };
}

function sourceOf({ kind, source, hideSource }: Cell, origin: string): string | null {
  if (kind === 'markdown') return withoutInsideLinks(source, origin);
  return hideSource ? null : source;
}

// Notebooks, tables, dashboards, schedules and chats.
import { pollUntil } from '../../src/cli/polling.ts';
import { startModel } from '../../test/support/model.ts';
import { fileOf, inTurn, listOf } from './inputs.ts';
import type { Feature, Site, Ways } from './interfaces.ts';

const YEARLY = '0 3 1 1 *';

/** A note, then three queries that each read the one before. */
function cellsOf(count: number) {
  return listOf(count, (n) => {
    if (n % 4 === 0) return { kind: 'markdown' as const, source: `## Region ${n}\n\nSales **rose** here.` };
    const from = n % 4 === 1 ? 'range(200) t(units)' : `step_${n - 1}`;
    return { name: `step_${n}`, source: `select units + ${n} as units\nfrom ${from}` };
  });
}

async function tableOf({ api }: Site, rows: number, columns: number): Promise<Record<string, Ways>> {
  const field = (row: number, column: number) =>
    [row * column, `"Lot ${row}, bay ${column}"`, `2024-03-1${row % 10}`, row / 8][column % 4];
  const lines = listOf(rows, (row) => listOf(columns, (column) => field(row, column)));
  const body = [listOf(columns, (column) => `field_${column}`), ...lines].join('\n');
  let uploads = 0;
  const upload = () => api.tables.upload({ name: `lots_${columns}_${uploads++}` }, { body });
  const { id } = await upload();
  const notebook = await api.notebooks.create({ name: 'Lots' });
  await api.tables.link({ id, notebookId: notebook.id });
  return {
    upload: { REST: upload, CLI: ['tables', 'replace', id, fileOf('lots.csv', body)] },
    read: {
      web: { path: `/tables/${id}`, shows: 'Lot 1, bay 1' },
      REST: () => api.queries.execute({ sql: 'from lots', tables: { lots: id } }),
      CLI: ['query', `from lots_${columns}_0`, '--table', `lots_${columns}_0`, '--format', 'csv'],
      MCP: ['execute_sql', { sql: `from lots_${columns}_0`, notebook_id: notebook.id }],
    },
  };
}

export const ANALYSIS: Record<string, Feature> = {
  Notebook: {
    of: 'cells',
    usual: 20,
    async prepare({ api }, size) {
      const { id } = await api.notebooks.create({ name: 'Regions', cells: cellsOf(size) });
      const body = await (await api.notebooks.export({ id, format: 'ipynb' })).text();
      await api.links.setPolicy({ allowed: true });
      const { url } = await api.links.create({ id });
      return {
        import: {
          REST: () => api.notebooks.import({ filename: 'regions.ipynb' }, { body }),
          CLI: ['notebooks', 'import', fileOf('regions.ipynb', body)],
        },
        'run all': {
          web: { path: `/notebooks/${id}`, press: 'Run all', shows: 'Run all' },
          REST: () => api.notebooks.run({ id }),
          CLI: ['notebooks', 'run', id],
        },
        open: {
          web: { path: `/notebooks/${id}`, shows: '200 rows' },
          REST: () => Promise.all([api.notebooks.get({ id }), api.notebooks.outputs({ id })]),
          CLI: ['notebooks', 'get', id],
          MCP: ['read_notebook', { notebook_id: id }],
        },
        'open by a public link': { web: { path: url, shows: 'Region 0' } },
        export: { REST: () => api.notebooks.export({ id }), CLI: ['notebooks', 'export', id] },
        duplicate: { REST: () => api.notebooks.duplicate({ id }), CLI: ['notebooks', 'duplicate', id] },
      };
    },
  },
  'Notebook history': {
    of: 'versions',
    usual: 20,
    async prepare({ api }, size) {
      const { id } = await api.notebooks.create({ name: 'Drafts', cells: cellsOf(20) });
      await inTurn(size, async (n) => {
        await api.cells.add({ id, name: 'draft', source: `select ${n}` });
        await api.cells.delete({ id, cellId: 'draft' });
      });
      return {
        list: {
          web: { path: `/notebooks/${id}?panel=history`, shows: 'First Admin' },
          REST: () => api.versions.list({ id }),
          CLI: ['versions', 'list', id],
        },
      };
    },
  },
  'Long table': { of: 'rows', usual: 10_000, prepare: (site, size) => tableOf(site, size, 6) },
  'Wide table': { of: 'columns', usual: 30, prepare: (site, size) => tableOf(site, 200, size) },
  Dashboard: {
    of: 'widgets',
    usual: 10,
    async prepare({ api }, size) {
      const widgets = listOf(size, (n) => ({
        title: `Line ${n}`,
        sql: `select 'Shift ' || i as shift, i * ${n} as made from range(12) t(i)`,
        chart:
          n % 2 ? { type: 'bar' as const, x: 'shift', y: [{ fn: 'sum' as const, column: 'made' }] } : null,
      }));
      const { id } = await api.dashboards.create({ name: 'Plant', widgets });
      await api.dashboards.publish({ id });
      return {
        refresh: { REST: () => api.dashboards.refresh({ id }), CLI: ['dashboards', 'refresh', id] },
        open: {
          web: { path: `/dashboards/${id}`, shows: 'Shift 1' },
          REST: () => api.dashboards.get({ id }),
          CLI: ['dashboards', 'get', id],
          MCP: ['read_dashboard', { dashboard_id: id }],
        },
      };
    },
  },
  Schedules: {
    of: 'schedules',
    usual: 15,
    async prepare({ api }, size) {
      await inTurn(size, async (n) => {
        const { id } = await api.notebooks.create({ name: `Yearly ${n}`, cells: cellsOf(4) });
        await api.schedules.create({ notebookId: id, cron: YEARLY, timezone: 'Europe/Oslo' });
      });
      return {
        list: {
          web: { path: '/schedules', shows: 'Yearly' },
          REST: () => api.schedules.list({}),
          CLI: ['schedules', 'list'],
          MCP: ['read_schedules'],
        },
      };
    },
  },
  "A schedule's history": {
    of: 'firings',
    usual: 10,
    async prepare({ api }, size) {
      const notebook = await api.notebooks.create({ name: 'Check', cells: [{ source: 'select 1' }] });
      const { id } = await api.schedules.create({ notebookId: notebook.id, cron: YEARLY });
      await inTurn(size, async () => {
        await api.schedules.run({ id });
        await pollUntil(
          () => api.schedules.get({ id }),
          ({ last }) => last.status !== 'running',
        );
      });
      return {
        list: {
          web: { path: `/schedules/${id}`, shows: 'Query 1: 1 row' },
          REST: () => api.schedules.history({ id }),
          CLI: ['schedules', 'history', id],
          MCP: ['read_schedules', { schedule_id: id }],
        },
      };
    },
  },
  Chat: {
    of: 'turns',
    usual: 15,
    async prepare({ api, admin, closing }, size) {
      const model = await startModel();
      closing.push(model.stop);
      model.always({
        text: 'Margins **held**:\n\n| Shop | Margin |\n|---|--:|\n| North | 12% |\n\n```sql\nselect 1\n```',
      });
      const { id } = await api.chats.create({ modelId: (await model.addTo(admin, 'openai')).id });
      const send = () => api.chats.send({ id, text: 'And the week after?', wait: true });
      await inTurn(size, send);
      return {
        open: {
          web: { path: `/chats/${id}`, shows: 'Margins held' },
          REST: () => api.chats.events({ id }),
          CLI: ['chats', 'events', id],
        },
        'take a turn': { REST: send, CLI: ['chats', 'send', id, 'And then?', '--wait'] },
      };
    },
  },
};

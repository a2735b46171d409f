import { connect, use } from '../../test/mcp/clients.ts';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const WARM_UPS = 20;
const TRIES = 100;
const ALLOWED_MS = 10;

/** The two take turns, so that a busy moment slows both. */
async function beside(name: string, overMcp: () => unknown, overRest: () => unknown): Promise<Measure> {
  const mcp: number[] = [];
  const rest: number[] = [];
  for (let attempt = 0; attempt < WARM_UPS + TRIES; attempt++) {
    mcp.push(await timed(overMcp));
    rest.push(await timed(overRest));
  }
  const baseline = median(rest.slice(WARM_UPS));
  return { name, value: median(mcp.slice(WARM_UPS)), unit: 'ms', baseline, target: baseline + ALLOWED_MS };
}

async function measureAs(admin: Person, era: '2025' | '2026'): Promise<Measure[]> {
  const { notebooks, queries, resources } = admin.api;
  const client = await connect(admin, era);
  const label = (tool: string): string => `${tool} over MCP ${era} (baseline: REST)`;
  const sql = 'select range, range * 2 from range(50)';
  return [
    await beside(
      label('create_notebook'),
      () => use(client, 'create_notebook', { name: 'Sales' }),
      () => notebooks.create({ name: 'Sales' }),
    ),
    await beside(
      label('list_notebooks'),
      () => use(client, 'list_notebooks'),
      () => resources.list({ view: 'recent', types: ['notebook'] }),
    ),
    await beside(
      label('execute_sql'),
      () => use(client, 'execute_sql', { sql }),
      () => queries.execute({ sql, readOnly: true }),
    ),
  ];
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  try {
    const admin = await firstAdmin(server);
    return [...(await measureAs(admin, '2025')), ...(await measureAs(admin, '2026'))];
  } finally {
    await server.stop();
  }
}

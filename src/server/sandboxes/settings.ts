// A workspace's image, limits and network.
import type { SandboxSettings } from '../../common/operations/sandboxes.ts';
import { type Db, type Migration, ownedBy, primary, required, type Tx } from '../platform/index.ts';
import { DEFAULT_SETTINGS } from './runtime.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** A workspace without a row has the defaults. */
    sandbox_settings: {
      workspace_id: string;
      image: string | null;
      memory_mb: number | null;
      processes: number;
      network: SandboxSettings['network'];
      /** A JSON array. */
      allowlist: string;
    };
  }
}

export const sandboxMigrations: Migration[] = [
  {
    name: 'sandboxes/1-settings',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('sandbox_settings')
        .addColumn('workspace_id', 'text', (column) => primary(ownedBy('resources.id')(column)))
        .addColumn('image', 'text')
        .addColumn('memory_mb', 'integer')
        .addColumn('processes', 'integer', required)
        .addColumn('network', 'text', required)
        .addColumn('allowlist', 'text', required)
        .execute();
    },
  },
];

export async function sandboxSettingsOf(db: Db, workspaceId: string): Promise<SandboxSettings> {
  const row = await db
    .selectFrom('sandbox_settings')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .executeTakeFirst();
  if (!row) return DEFAULT_SETTINGS;
  const { image, memory_mb: memoryMb, processes, network } = row;
  return { image, memoryMb, processes, network, allowlist: JSON.parse(row.allowlist) };
}

export async function saveSandboxSettings(
  tx: Tx,
  workspaceId: string,
  { image, memoryMb, processes, network, allowlist }: SandboxSettings,
): Promise<void> {
  const columns = { image, memory_mb: memoryMb, processes, network, allowlist: JSON.stringify(allowlist) };
  await tx
    .insertInto('sandbox_settings')
    .values({ workspace_id: workspaceId, ...columns })
    .onConflict((conflict) => conflict.column('workspace_id').doUpdateSet(columns))
    .execute();
}

// What the derived `aether connectors create` does before and after its operation.
import type { Command } from 'commander';
import { messageOf } from '../../common/errors.ts';
import type { Connector } from '../../common/operations/connectors.ts';
import { connect } from '../connection.ts';
import { printable, say } from '../output.ts';

export function requireDatabase(command: Command): void {
  const { url, host } = command.opts();
  if (!url && !host) command.error('error: give --url, or --host and the other fields');
}

/** The connector is kept either way: its database may only be down for now. */
export async function warnIfUnreachable({ id }: Connector): Promise<void> {
  const { api } = await connect();
  await api.connectors.test({ id }).catch((error: unknown) => {
    say(`Warning: the connector is saved, but does not work yet. ${printable(messageOf(error))}`);
    say(`Change it with: aether connectors update ${id}`);
  });
}

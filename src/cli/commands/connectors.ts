// What the derived `aether connectors create` does before and after its operation.
import type { Command } from 'commander';
import { messageOf } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import type { Connector } from '../../common/operations/connectors.ts';
import { printable, say } from '../output.ts';

export function requireDatabase(command: Command): void {
  const { url, host } = command.opts();
  if (!url && !host) command.error('error: give --url, or --host and the other fields');
}

/** The connector is kept either way: its database may only be down for now. */
export async function warnIfUnreachable(api: Api, _input: unknown, { id }: Connector): Promise<void> {
  await api.connectors.test({ id }).catch((error: unknown) => {
    say(`Warning: the connector is saved, but does not work yet. ${printable(messageOf(error))}`);
    say(`Change it with: aether connectors update ${id}`);
  });
}

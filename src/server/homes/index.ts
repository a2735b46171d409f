import type { Module } from '../platform/index.ts';
import { diskHandlers } from './disk.ts';
import { Environments } from './environments.ts';
import { execChannel } from './exec.ts';
import { environmentHandlers } from './handlers.ts';
import type { Parts } from './parts.ts';
import { terminalChannel } from './terminal.ts';
import { upkeep } from './upkeep.ts';

export type { Environments } from './environments.ts';
export { homeMigrations } from './tables.ts';

export function createHomes(parts: Parts): { environments: Environments; module: Module } {
  const environments = new Environments(parts);
  const module: Module = {
    ...upkeep(parts, environments),
    handlers: [...environmentHandlers(parts, environments), ...diskHandlers(parts, environments.caches)],
    channels: [terminalChannel(parts, environments), execChannel(parts, environments)],
  };
  return { environments, module };
}

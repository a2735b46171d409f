import type { Module } from '../platform/index.ts';
import { Environments } from './environments.ts';
import { environmentHandlers } from './handlers.ts';
import type { Parts } from './parts.ts';
import { terminalChannel } from './terminal.ts';

export type { Environments } from './environments.ts';
export { homeMigrations } from './tables.ts';

export function createHomes(parts: Parts): { environments: Environments; module: Module } {
  const environments = new Environments(parts);
  const module: Module = {
    handlers: environmentHandlers(parts, environments),
    channels: [terminalChannel(parts, environments)],
  };
  return { environments, module };
}

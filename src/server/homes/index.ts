import type { Module } from '../platform/index.ts';
import { Environments } from './environments.ts';
import type { Parts } from './parts.ts';

export type { Environments } from './environments.ts';
export { homeMigrations } from './tables.ts';

export function createHomes(parts: Parts): { environments: Environments; module: Module } {
  return { environments: new Environments(parts), module: {} };
}

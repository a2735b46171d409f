import type { Module, Platform } from '../platform/index.ts';
import type { Completion, ModelRequest } from './completion.ts';
import { modelHandlers } from './handlers.ts';
import type { Endpoint } from './records.ts';
import { usageHandler } from './usage.ts';

export type { Completion } from './completion.ts';
export { BYTES_PER_TOKEN } from './cost.ts';
export type { Refusal } from './failures.ts';
export { chooseModel, type Endpoint, findModel, hasModel } from './records.ts';
export { modelMigrations } from './tables.ts';
export { recordUsage } from './usage.ts';

export function createModels(platform: Platform): Module {
  return { handlers: [...modelHandlers(platform), usageHandler(platform)] };
}

/** The providers' libraries load with the first request. */
export async function complete(endpoint: Endpoint, request: ModelRequest): Promise<Completion> {
  return (await import('./completion.ts')).complete(endpoint, request);
}

import type { Gate, Module, Platform } from '../platform/index.ts';
import { probeRoutes } from './probes.ts';

export { backUp } from './backup.ts';
export { moveStore } from './moving.ts';
export { restore } from './restore.ts';

export function createOperating(platform: Platform, gate: Gate): Module {
  return { routes: probeRoutes(platform, gate) };
}

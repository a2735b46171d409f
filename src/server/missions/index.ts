import type { Module } from '../platform/index.ts';
import { Advancer } from './advancing.ts';
import { followSurroundings } from './following.ts';
import { missionHandlers } from './handlers.ts';
import { implementationHandlers } from './outside/handlers.ts';
import type { Parts } from './parts.ts';

export { type Post, postsOf } from './posts.ts';
export { Proposals } from './proposals.ts';
export { missionMigrations } from './tables.ts';

export function createMissions(parts: Parts): Module {
  const advancer = new Advancer(parts);
  return {
    handlers: [...missionHandlers(parts, advancer), ...implementationHandlers(parts)],
    jobs: [...advancer.jobs, ...followSurroundings(parts)],
  };
}

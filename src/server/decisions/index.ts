import type { ThreadHooks } from '../comments/index.ts';
import type { Module } from '../platform/index.ts';
import { decisionHandlers } from './linking.ts';
import type { Parts, SettledHook } from './parts.ts';
import { questionHandlers } from './questions.ts';
import { threadHooks } from './threads.ts';

export type { SettledHook } from './parts.ts';
export { openPromptsOf } from './question-records.ts';
export { readDecisions } from './records.ts';
export { decisionMigrations } from './tables.ts';

export interface Decisions {
  module: Module;
  threadHooks: ThreadHooks;
  onSettled(hook: SettledHook): void;
}

export function createDecisions(given: Omit<Parts, 'settledHooks'>): Decisions {
  const parts: Parts = { ...given, settledHooks: [] };
  return {
    onSettled: (hook) => void parts.settledHooks.push(hook),
    module: { handlers: [...questionHandlers(parts), ...decisionHandlers(parts)] },
    threadHooks: threadHooks(parts),
  };
}

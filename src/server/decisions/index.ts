import type { ThreadHooks } from '../comments/index.ts';
import type { Module } from '../platform/index.ts';
import { decisionHandlers } from './linking.ts';
import type { Parts } from './parts.ts';
import { questionHandlers } from './questions.ts';
import { threadHooks } from './threads.ts';

export { countOpenQuestions } from './question-records.ts';
export { readDecisions } from './records.ts';
export { decisionMigrations } from './tables.ts';

export function createDecisions(parts: Parts): { module: Module; threadHooks: ThreadHooks } {
  return {
    module: { handlers: [...questionHandlers(parts), ...decisionHandlers(parts)] },
    threadHooks: threadHooks(parts),
  };
}

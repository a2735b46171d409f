import type { Module } from '../platform/index.ts';
import { arrangingHandlers, readingHandlers, uploadHandlers } from './handlers.ts';
import type { Parts } from './places.ts';

export function createFiles(parts: Parts): Module {
  return { handlers: [...readingHandlers(parts), ...uploadHandlers(parts), ...arrangingHandlers(parts)] };
}

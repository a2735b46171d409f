import type { Tool } from './tool.ts';

export { defineTool, withoutPatterns } from './define.ts';
export { failed, operationsAs, performTool } from './perform.ts';
export { inputsOf, SQL_TIMEOUT_MS } from './queries.ts';
export { resultText, writingText } from './text.ts';
export type { CallOperation, Tool, ToolContext } from './tool.ts';

/** Their schemas are built when the first is wanted. */
export async function loadCatalog(): Promise<Tool[]> {
  return (await import('./catalog.ts')).CATALOG;
}

export async function loadOutsideCatalog(): Promise<Tool[]> {
  return (await import('./catalog.ts')).OUTSIDE_CATALOG;
}

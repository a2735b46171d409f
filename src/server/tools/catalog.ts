import { CELL_TOOLS } from './cells.ts';
import { LIBRARY_TOOLS } from './library.ts';
import { NOTEBOOK_TOOLS } from './notebooks.ts';
import { QUERY_TOOLS } from './queries.ts';
import type { Tool } from './tool.ts';

/** Every tool of Aether's own. Clients rely on their names. None approves anything on a person's behalf. */
export const CATALOG: Tool[] = [...LIBRARY_TOOLS, ...QUERY_TOOLS, ...NOTEBOOK_TOOLS, ...CELL_TOOLS];

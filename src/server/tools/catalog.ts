import { CELL_TOOLS } from './cells.ts';
import { DASHBOARD_TOOLS } from './dashboards.ts';
import { DOCUMENT_TOOLS } from './documents.ts';
import { DOCUMENT_RECORD_TOOLS } from './documents-records.ts';
import { IMPLEMENTING_TOOLS } from './implementing.ts';
import { LIBRARY_TOOLS } from './library.ts';
import { MISSION_TOOLS } from './missions.ts';
import { NOTEBOOK_TOOLS } from './notebooks.ts';
import { QUERY_TOOLS } from './queries.ts';
import { RUN_TOOLS } from './runs.ts';
import { SCHEDULE_TOOLS } from './schedules.ts';
import type { Tool } from './tool.ts';
import { WORKSPACE_TOOLS } from './workspaces.ts';

/** Every tool of Aether's own. Clients rely on their names. None approves anything on a person's behalf. */
export const CATALOG: Tool[] = [
  ...LIBRARY_TOOLS,
  ...QUERY_TOOLS,
  ...NOTEBOOK_TOOLS,
  ...CELL_TOOLS,
  ...DASHBOARD_TOOLS,
  ...RUN_TOOLS,
  ...SCHEDULE_TOOLS,
  ...DOCUMENT_TOOLS,
  ...DOCUMENT_RECORD_TOOLS,
  ...WORKSPACE_TOOLS,
  ...MISSION_TOOLS,
];

/** Only an agent with a checkout of its own can claim a graph. */
export const OUTSIDE_CATALOG: Tool[] = [...CATALOG, ...IMPLEMENTING_TOOLS];

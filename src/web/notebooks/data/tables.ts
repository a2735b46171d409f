import { createContext } from 'react';
import type { Table } from '../../../common/operations/queries.ts';

export function tablesInput(notebookId: string): { parentId: string; limit: number } {
  return { parentId: notebookId, limit: 500 };
}

/** The tables that were dropped on the notebook. */
export const Tables = createContext<Table[]>([]);

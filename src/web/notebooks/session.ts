import { createContext, use } from 'react';
import type { Awareness } from 'y-protocols/awareness';
import type * as Y from 'yjs';
import type { Cell } from '../../common/notebooks/cell.ts';
import type { Connector } from '../../common/operations/connectors.ts';
import type { Dialect } from '../../common/sql/lexer.ts';
import type { CellCommands } from './cell-commands.ts';
import type { CellRuns } from './cell-runs.ts';
import type { NotebookParameters } from './notebook-parameters.ts';

/** One person's open notebook. Nothing here changes as they type. */
export interface NotebookSession {
  id: string;
  name: string;
  doc: Y.Doc;
  awareness: Awareness;
  mayEdit: boolean;
  mayRun: boolean;
  /** Those that the person may view; undefined while they load. */
  connectors: Connector[] | undefined;
  commands: CellCommands;
  runs: CellRuns;
  /** Resolves once the server has everything typed here. */
  whenSaved(): Promise<void>;
  parameters: NotebookParameters;
}

export const SessionContext = createContext<NotebookSession | null>(null);

export function useSession(): NotebookSession {
  const session = use(SessionContext);
  if (!session) throw new Error('useSession was called outside a notebook.');
  return session;
}

export function mayUse({ connectors }: NotebookSession, connectorId: string | null): boolean {
  if (connectorId === null || !connectors) return true;
  return connectors.some(({ id, actions }) => id === connectorId && actions.includes('use'));
}

export function mayRunCell(session: NotebookSession, cell: Cell): boolean {
  return session.mayRun && cell.kind !== 'markdown' && mayUse(session, cell.connectorId);
}

export function dialectOf({ connectors }: NotebookSession, { connectorId }: Cell): Dialect {
  return connectorId === null
    ? 'duckdb'
    : (connectors?.find(({ id }) => id === connectorId)?.kind ?? 'postgres');
}

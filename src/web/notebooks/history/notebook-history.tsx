import type { ReactElement } from 'react';
import { api } from '../../api/index.ts';
import { type Changes, HistoryPanel } from '../../history/index.ts';
import { useSession } from '../session.ts';

export function NotebookHistory(): ReactElement {
  const { id, doc, whenSaved } = useSession();
  const diff = async (version: string, since: boolean): Promise<Changes> => {
    const { fromId, cells, parameters } = await api.versions.diff({ id, version, since });
    const parts = cells.map((cell) => ({ ...cell, id: cell.cellId }));
    return { fromId, parts, notes: parameters.map((note) => `Parameter ${note}`) };
  };
  return (
    <HistoryPanel
      id={id}
      doc={doc}
      whenSaved={whenSaved}
      partName="Cell"
      diff={diff}
      restore={(version, cell) => api.versions.restore({ id, version, cell })}
    />
  );
}

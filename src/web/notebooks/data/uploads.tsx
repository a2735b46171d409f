import { FileSpreadsheet, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Table } from '../../../common/operations/tables.ts';
import { api, invalidate } from '../../api/index.ts';
import { selectAllFrom, uploadTable } from '../../queries/index.ts';
import { Callout, explain, IconButton, pickFiles } from '../../ui/index.ts';
import { TABLE_EXTENSIONS } from '../file-types.ts';
import type { NotebookSession } from '../session.ts';
import styles from './data.module.css';

interface Upload {
  file: File;
  controller: AbortController;
  /** From 0 to 1. At 1 the server is reading the file. */
  sent: number;
  error?: unknown;
}

export interface Uploads {
  list: Upload[];
  add(files: File[]): void;
  pick(): void;
  remove(upload: Upload): void;
}

/** Adds a cell that shows a table, and runs it. */
export function showTable(
  session: NotebookSession,
  name: { schema?: string; name: string },
  connectorId: string | null,
): void {
  const kind = session.connectors?.find(({ id }) => id === connectorId)?.kind;
  const cellId = session.commands.append({ source: selectAllFrom(name, kind), connectorId });
  if (cellId && session.mayRun) void session.runs.run([cellId]);
}

/** Files on their way to becoming tables of the notebook. Each gets a cell when it arrives. */
export function useUploads(session: NotebookSession): Uploads {
  const [list, setList] = useState<Upload[]>([]);
  const remove = ({ controller }: Pick<Upload, 'controller'>): void => {
    controller.abort();
    setList((all) => all.filter((other) => other.controller !== controller));
  };

  async function upload(file: File): Promise<void> {
    const controller = new AbortController();
    const update = (changes: Partial<Upload>): void =>
      setList((all) =>
        all.map((other) => (other.controller === controller ? { ...other, ...changes } : other)),
      );
    setList((all) => [...all, { file, controller, sent: 0 }]);
    try {
      const options = { parentId: session.id, signal: controller.signal };
      const table: Table = await uploadTable(file, { ...options, onProgress: (sent) => update({ sent }) });
      await invalidate(api.tables.list);
      if (!session.doc.isDestroyed) showTable(session, { name: table.sqlName }, null);
      remove({ controller });
    } catch (error) {
      update({ error });
    }
  }

  const add = (files: File[]): void => void Promise.all(files.map(upload));
  return { list, add, remove, pick: () => pickFiles({ accept: TABLE_EXTENSIONS, multiple: true }).then(add) };
}

export function UploadList({ uploads }: { uploads: Uploads }): ReactElement {
  return (
    <div className={styles.uploads}>
      {uploads.list.map((upload, index) => {
        const { file, sent, error } = upload;
        const close = (
          <IconButton
            size="sm"
            icon={X}
            label={error ? 'Dismiss' : 'Cancel'}
            onClick={() => uploads.remove(upload)}
          />
        );
        if (error) {
          const { message, remedy } = explain(error);
          return (
            <Callout key={index} tone="danger" title={`${file.name} was not added`} action={close}>
              {message} {remedy}
            </Callout>
          );
        }
        return (
          <div key={index} className={styles.upload}>
            <FileSpreadsheet />
            <span role="status">
              {sent < 1 ? 'Uploading' : 'Reading'} {file.name}
            </span>
            <progress aria-label={file.name} value={sent < 1 ? sent : undefined} />
            {close}
          </div>
        );
      })}
    </div>
  );
}

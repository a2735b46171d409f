import { FileSpreadsheet, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Table } from '../../../common/operations/tables.ts';
import type { FileSettings } from '../../../common/results/file-settings.ts';
import { TABLE_EXTENSIONS } from '../../../common/results/file-types.ts';
import { api, invalidate } from '../../api/index.ts';
import { askForSettings, asksForSettings, selectAllFrom, uploadTable } from '../../queries/index.ts';
import { Button, Callout, explain, IconButton, pickFiles } from '../../ui/index.ts';
import type { NotebookSession } from '../session.ts';
import styles from './data.module.css';

let started = 0;

interface Upload {
  key: number;
  file: File;
  settings: FileSettings;
  controller: AbortController;
  /** From 0 to 1. At 1 the server is reading the file. */
  sent: number;
  error?: unknown;
}

export interface Uploads {
  list: Upload[];
  add(files: File[]): void;
  pick(): void;
  /** Asks for other settings, and sends the file again with them. */
  retry(upload: Upload): void;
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

  async function upload(file: File, settings: FileSettings): Promise<void> {
    const controller = new AbortController();
    const update = (changes: Partial<Upload>): void =>
      setList((all) =>
        all.map((other) => (other.controller === controller ? { ...other, ...changes } : other)),
      );
    const key = ++started;
    setList((all) => [...all, { key, file, settings, controller, sent: 0 }]);
    try {
      const options = { parentId: session.id, settings, signal: controller.signal };
      const table: Table = await uploadTable(file, { ...options, onProgress: (sent) => update({ sent }) });
      await invalidate(api.tables.list);
      if (!session.doc.isDestroyed) showTable(session, { name: table.sqlName }, null);
      remove({ controller });
    } catch (error) {
      update({ error });
    }
  }

  async function retry(failed: Upload): Promise<void> {
    const settings = await askForSettings(failed.file, failed.error, failed.settings);
    if (!settings) return;
    remove(failed);
    await upload(failed.file, settings);
  }

  const add = (files: File[]): void => void Promise.all(files.map((file) => upload(file, {})));
  return {
    list,
    add,
    retry,
    remove,
    pick: () => pickFiles({ accept: TABLE_EXTENSIONS, multiple: true }).then(add),
  };
}

export function UploadList({ uploads }: { uploads: Uploads }): ReactElement {
  return (
    <div className={styles.uploads}>
      {uploads.list.map((upload) => {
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
            <Callout key={upload.key} tone="danger" title={`${file.name} was not added`} action={close}>
              <p>
                {message} {remedy}
              </p>
              {asksForSettings(error) && (
                <Button size="sm" className={styles.settings} onClick={() => uploads.retry(upload)}>
                  Choose settings
                </Button>
              )}
            </Callout>
          );
        }
        return (
          <div key={upload.key} className={styles.upload}>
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

// A file that could not be read has no table to hold its settings, so they are asked for, and it is sent again.
import { type ReactElement, useState } from 'react';
import { hasCode } from '../../../common/errors.ts';
import type { Table } from '../../../common/operations/tables.ts';
import type { DetectedSettings, FileSettings } from '../../../common/results/file-settings.ts';
import { TABLE_EXTENSIONS } from '../../../common/results/file-types.ts';
import { api, invalidate } from '../../api/index.ts';
import { ErrorCallout, FormDialog, openDialog, pickFiles, toast } from '../../ui/index.ts';
import { SettingFields, TypeFields } from './setting-fields.tsx';

/** Whether a setting could make the file readable. */
export function asksForSettings(error: unknown): boolean {
  return hasCode(error, 'unreadable_file') && error.details?.setting !== undefined;
}

/** Gives nothing if the person gives up. */
export function askForSettings(
  file: File,
  error: unknown,
  tried: FileSettings,
): Promise<FileSettings | undefined> {
  return new Promise((resolve) => {
    openDialog((close) => {
      const answer = (settings?: FileSettings): void => {
        close();
        resolve(settings);
      };
      return <SettingsDialog file={file} error={error} tried={tried} onAnswer={answer} />;
    });
  });
}

/** Sends a file, and asks for other settings for as long as they could help. Gives nothing if the person gives up. */
export async function sendAsking(
  file: File,
  settings: FileSettings,
  send: (settings: FileSettings) => Promise<Table>,
): Promise<Table | undefined> {
  try {
    return await send(settings);
  } catch (error) {
    if (!asksForSettings(error)) throw error;
    const next = await askForSettings(file, error, settings);
    return next && sendAsking(file, next, send);
  }
}

/** Replaces a table's file with one that the person picks. */
export async function replaceFile(table: Table): Promise<void> {
  const { id } = table;
  const settings: FileSettings = { ...table.settings, encoding: undefined };
  const [file] = await pickFiles({ accept: TABLE_EXTENSIONS });
  if (!file) return;
  await sendAsking(file, settings, (next) => {
    const cancelling = new AbortController();
    const action = { label: 'Cancel', run: () => cancelling.abort() };
    const dismiss = toast(`Reading ${file.name}`, { tone: 'progress', action });
    const input = { id, fileName: file.name, settings: next === settings ? undefined : next };
    return api.tables.replace(input, { body: file, signal: cancelling.signal }).finally(dismiss);
  });
  await Promise.all([invalidate(api.tables.get), invalidate(api.tables.list)]);
}

interface SettingsDialogProps {
  file: File;
  error: unknown;
  tried: FileSettings;
  onAnswer(settings?: FileSettings): void;
}

function SettingsDialog({ file, error, tried, onAnswer }: SettingsDialogProps): ReactElement {
  const [settings, setSettings] = useState(tried);
  const detected = (hasCode(error, 'unreadable_file') ? error.details : {}) as DetectedSettings;
  return (
    <FormDialog
      size="lg"
      title={`How to read ${file.name}`}
      submitLabel="Try again"
      onSubmit={() => onAnswer(settings)}
      onClose={() => onAnswer()}
    >
      <ErrorCallout error={error} />
      <SettingFields settings={settings} detected={detected} onChange={setSettings} />
      {settings.types && <TypeFields columns={[]} settings={settings} onChange={setSettings} />}
    </FormDialog>
  );
}

import { AetherError } from '../../common/errors.ts';
import type { DetectedSettings, FileNote, FileSettings } from '../../common/results/file-settings.ts';
import type { TaskContext } from '../context.ts';
import { shown } from '../csv/column-types.ts';
import type { Fields } from '../csv/records.ts';
import type { RowSource } from '../results/store.ts';

/** The most that a compressed file may hold. */
export const MAX_UNPACKED_BYTES = 16 * 1024 ** 3;
const MAX_SHEETS_NAMED = 10;

export type Rows = Omit<RowSource, 'cut'>;

export interface FileRows extends Rows {
  notes: FileNote[];
  detected: DetectedSettings;
}

/** Reads one type of file. */
export type Reader = (path: string, settings: FileSettings, context: TaskContext) => Promise<FileRows>;

/** Takes a row, and its place as a message would give it. */
export type OnRow = (fields: Fields, place: number) => void;

function listed(names: string[]): string {
  return (
    names.slice(0, MAX_SHEETS_NAMED).map(shown).join(', ') + (names.length > MAX_SHEETS_NAMED ? ', …' : '')
  );
}

export function noSuchSheet(what: 'sheet' | 'array', wanted: string, names: string[]): Error {
  const remedy = names.length > 0 ? `It has ${listed(names)}.` : 'Leave the sheet unset.';
  const details = { setting: 'sheet', sheets: names };
  return new AetherError('unreadable_file', `The file has no ${what} named ${shown(wanted)}.`, {
    remedy,
    details,
  });
}

/** Says what was passed over, where nobody chose. */
export function otherSheetsNote(what: 'sheet' | 'array', read: string, names: string[]): FileNote[] {
  const others = names.filter((name) => name !== read);
  if (others.length === 0) return [];
  return [
    { setting: 'sheet', message: `Read the ${what} ${shown(read)}. The file also has ${listed(others)}.` },
  ];
}

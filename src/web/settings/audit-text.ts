import { ID_PATTERN } from '../../common/ids.ts';
import type { AuditEntry } from '../../common/operations/audit.ts';
import { spacedOut } from '../../common/words.ts';

/** `groups.addMember` reads "Groups: add member", and a socket's path reads "Live connection". */
export function describeOperation(operation: string): string {
  if (operation.includes('/')) return 'Live connection';
  const text = spacedOut(operation.replace('.', ': ')).replace(/^ssh|\bsso\b/, (word) => word.toUpperCase());
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function describeValue(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (value === null) return 'removed';
  if (Array.isArray(value)) return value.map(describeValue).join(', ') || 'none';
  return typeof value === 'object' ? Object.values(value).map(describeValue).join(' → ') : String(value);
}

/** The details that mean something to a reader: not ids, nor the name that the entry already shows. */
export function describeDetails({ details, targetName }: AuditEntry): string[] {
  return Object.entries(details)
    .filter(([, value]) => value !== null && value !== targetName && !ID_PATTERN.test(String(value)))
    .map(([key, value]) =>
      key === 'on' ? `turned ${value ? 'on' : 'off'}` : `${spacedOut(key)}: ${describeValue(value)}`,
    );
}

/** Folds each run of entries that differ only in their time into its newest. */
export function foldRepeats(entries: AuditEntry[]): { entry: AuditEntry; times: number }[] {
  const gist = (entry: AuditEntry): string => JSON.stringify({ ...entry, id: '', at: '' });
  const runs: { entry: AuditEntry; times: number }[] = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    if (last && gist(last.entry) === gist(entry)) last.times++;
    else runs.push({ entry, times: 1 });
  }
  return runs;
}

import type { ReactNode } from 'react';
import { RelativeTime } from './relative-time.tsx';
import type { Column } from './table.tsx';

function timeOrNever(at: string | null): ReactNode {
  return at ? <RelativeTime at={at} /> : 'Never';
}

/** The last columns of a table of tokens or keys. */
export const CREDENTIAL_COLUMNS: Column<{ lastUsedAt: string | null; expiresAt: string | null }>[] = [
  { header: 'Last used', width: 110, cell: ({ lastUsedAt }) => timeOrNever(lastUsedAt) },
  { header: 'Expires', width: 120, secondary: true, cell: ({ expiresAt }) => timeOrNever(expiresAt) },
];

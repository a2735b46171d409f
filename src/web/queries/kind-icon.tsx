import {
  Binary,
  Braces,
  Calendar,
  CircleDashed,
  Clock,
  Hash,
  type LucideIcon,
  ToggleLeft,
  Type,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { ColumnKind } from '../../common/results/columns.ts';

const ICONS: Record<ColumnKind, LucideIcon> = {
  text: Type,
  integer: Hash,
  decimal: Hash,
  float: Hash,
  boolean: ToggleLeft,
  date: Calendar,
  time: Clock,
  timestamp: Calendar,
  timestamptz: Calendar,
  interval: Clock,
  json: Braces,
  binary: Binary,
  other: CircleDashed,
};

export function KindIcon({ kind }: { kind: ColumnKind }): ReactElement {
  const Icon = ICONS[kind];
  return <Icon size={12} color="var(--text-faint)" />;
}

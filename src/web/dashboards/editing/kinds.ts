import { ChartColumn, Grid2x2, Hash, Table2, Type } from 'lucide-react';

export const KINDS = [
  { value: 'chart', label: 'Chart', icon: ChartColumn },
  { value: 'table', label: 'Table', icon: Table2 },
  { value: 'pivot', label: 'Pivot', icon: Grid2x2 },
  { value: 'metric', label: 'Metric', icon: Hash },
  { value: 'text', label: 'Text', icon: Type },
] as const;

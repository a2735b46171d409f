import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useApi } from '../api/index.ts';
import { Badge, Tooltip } from '../ui/index.ts';

/** Tells whoever writes here that people outside can read it. */
export function PublicMark({ id }: { id: string }): ReactNode {
  const { data } = useApi(api.links.list, { id }, { refetchInterval: 60_000 });
  const active = data?.items.filter(({ state }) => state === 'active') ?? [];
  if (active.length === 0) return null;
  const isWhole = active.some(({ chart }) => chart === null);
  const charts = [...new Set(active.map(({ chart }) => `“${chart?.title}”`))].join(', ');
  return (
    <Tooltip
      label={
        isWhole ? 'Anyone with its public link can read this' : `Anyone with the embed can see ${charts}`
      }
    >
      <span>
        <Badge tone="accent" icon={Globe}>
          {isWhole ? 'Public' : 'Embedded'}
        </Badge>
      </span>
    </Tooltip>
  );
}

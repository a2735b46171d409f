import { useNavigate, useSearch } from '@tanstack/react-router';
import { Archive } from 'lucide-react';
import type { ReactElement } from 'react';
import { api, useApi } from '../api/index.ts';
import { Button, SegmentedControl, Select } from '../ui/index.ts';
import styles from './board.module.css';
import type { BoardFilter } from './board.tsx';

const OWNERS = [
  { value: 'everyone', label: 'Everyone' },
  { value: 'mine', label: 'Mine' },
] as const;

/** The filter that the address holds. */
export function useBoardFilter(): BoardFilter {
  const search: Record<string, unknown> = useSearch({ strict: false });
  return {
    workspaceId: search.workspace ? String(search.workspace) : undefined,
    mine: search.mine === true || undefined,
    archived: search.archived === true || undefined,
  };
}

export function BoardFilters({ filter }: { filter: BoardFilter }): ReactElement {
  const navigate = useNavigate();
  const workspaces = useApi(api.workspaces.list, { limit: 500 }).data?.items ?? [];
  const isListed = workspaces.some(({ id }) => id === filter.workspaceId);

  function change(changes: BoardFilter): void {
    const { workspaceId: workspace, mine, archived } = { ...filter, ...changes };
    void navigate({ to: '.', search: { workspace, mine, archived } });
  }

  return (
    <div className={styles.filters}>
      <SegmentedControl
        label="Owner"
        options={OWNERS}
        value={filter.mine ? 'mine' : 'everyone'}
        onChange={(owner) => change({ mine: owner === 'mine' || undefined })}
      />
      <Select
        quiet
        aria-label="Workspace"
        className={styles.workspace}
        value={filter.workspaceId ?? ''}
        onChange={({ target }) => change({ workspaceId: target.value || undefined })}
      >
        <option value="">All workspaces</option>
        {filter.workspaceId && !isListed && <option value={filter.workspaceId}>One workspace</option>}
        {workspaces.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      <Button
        variant="ghost"
        icon={Archive}
        className={styles.archived}
        aria-pressed={filter.archived === true}
        onClick={() => change({ archived: !filter.archived || undefined })}
      >
        Archived
      </Button>
    </div>
  );
}

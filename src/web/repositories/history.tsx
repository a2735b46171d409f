import { Link } from '@tanstack/react-router';
import { Ellipsis, Flag, GitBranch, Play } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Branch, Commit, Workspace } from '../../common/operations/workspaces.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import { launchRun } from '../runs/index.ts';
import {
  Badge,
  Button,
  type Column,
  CopyButton,
  IconButton,
  Item,
  Loaded,
  LoadMore,
  Menu,
  MenuItem,
  RelativeTime,
  Select,
  Table,
} from '../ui/index.ts';
import styles from './workspace.module.css';

type BranchRow = Branch & { id: string };

const BRANCH_COLUMNS: Column<BranchRow>[] = [
  { header: 'Branch', cell: branchCell },
  { header: 'Last commit', secondary: true, cell: ({ commit }) => commit.subject },
  { header: 'Updated', width: 100, cell: ({ commit }) => <RelativeTime at={commit.committedAt} /> },
];

export const COMMIT_COLUMNS: Column<Commit>[] = [
  { header: 'Subject', cell: ({ subject }) => <span title={subject}>{subject}</span> },
  { header: 'Author', width: 160, secondary: true, cell: (commit) => commit.author },
  { header: 'Committed', width: 100, cell: (commit) => <RelativeTime at={commit.committedAt} /> },
  { header: 'Commit', width: 76, secondary: true, cell: ({ id }) => <code>{id.slice(0, 7)}</code> },
];

function branchCell({ name, kind }: Branch): ReactElement {
  const title = (
    <>
      <Link to="." search={{ view: 'commits', branch: name }}>
        <code>{name}</code>
      </Link>{' '}
      {kind === 'base' && <Badge tone="accent">Base</Badge>}
      {kind === 'proposal' && <Badge>Proposal</Badge>}
    </>
  );
  return <Item leading={<GitBranch />} title={title} />;
}

export function Branches({ workspace }: { workspace: Workspace }): ReactElement {
  const { id, actions } = workspace;
  const branches = usePagedApi(api.workspaces.branches, { id }, { watch: id });
  const update = useAction(api.workspaces.update);
  const menuOf = ({ name, kind }: BranchRow): ReactNode => {
    const mayLaunch = actions.includes('launch');
    const mayRebase = actions.includes('manage') && kind === 'other';
    if (!mayLaunch && !mayRebase) return null;
    return (
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        {mayLaunch && (
          <MenuItem icon={Play} onSelect={() => launchRun({ workspaceId: id, base: name })}>
            Launch a run from here…
          </MenuItem>
        )}
        {mayRebase && (
          <MenuItem icon={Flag} onSelect={() => update.mutate({ id, baseBranch: name })}>
            Make the base branch
          </MenuItem>
        )}
      </Menu>
    );
  };
  return (
    <>
      <Loaded query={branches}>
        {(items) => {
          const rows = items.map((branch) => ({ ...branch, id: branch.name }));
          return <Table label="Branches" rows={rows} columns={BRANCH_COLUMNS} actions={menuOf} />;
        }}
      </Loaded>
      <LoadMore query={branches} />
    </>
  );
}

interface OnBranch {
  workspace: Workspace;
  branch: string;
  onPick(branch: string): void;
}

export function BranchPicker({ workspace: { id }, branch, onPick }: OnBranch): ReactElement {
  const branches = usePagedApi(api.workspaces.branches, { id });
  const names = new Set([...(branches.data?.map(({ name }) => name) ?? []), branch]);
  return (
    <Select
      aria-label="Branch"
      className={styles.picker}
      value={branch}
      onChange={(event) => onPick(event.target.value)}
    >
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}

export function Commits({ workspace, branch, onPick }: OnBranch): ReactElement {
  const { id } = workspace;
  const commits = usePagedApi(api.workspaces.commits, { id, branch, limit: 50 }, { watch: id });
  return (
    <>
      <BranchPicker workspace={workspace} branch={branch} onPick={onPick} />
      <Loaded query={commits}>
        {(rows) => (
          <Table
            label="Commits"
            rows={rows}
            columns={COMMIT_COLUMNS}
            actions={(commit) => (
              <>
                <Button asChild size="sm" variant="ghost">
                  <Link to={`/workspaces/${id}/why` as string} search={{ at: commit.id }}>
                    Why
                  </Link>
                </Button>
                <CopyButton label="commit id" value={commit.id} />
              </>
            )}
          />
        )}
      </Loaded>
      <LoadMore query={commits} />
    </>
  );
}

import { Ellipsis, Pencil, Plus, Trash2, Users } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Group } from '../../common/operations/groups.ts';
import { groupSubject, SubjectAvatar } from '../access/index.ts';
import { api, invalidate, useAction, useApi, useMe } from '../api/index.ts';
import {
  askToConfirm,
  Badge,
  Button,
  type Column,
  IconButton,
  Item,
  Loaded,
  Menu,
  MenuItem,
  NameDialog,
  openDialog,
  Section,
  Table,
} from '../ui/index.ts';
import { GroupDialog } from './group-dialog.tsx';

function showMembers(id: string): void {
  openDialog((close) => <GroupDialog id={id} onClose={close} />);
}

function newGroup(): void {
  const save = async (name: string): Promise<void> => {
    const { id } = await api.groups.create({ name });
    await invalidate(api.groups.list);
    showMembers(id);
  };
  openDialog((close) => <NameDialog title="New group" submitLabel="Create" save={save} onClose={close} />);
}

function renameGroup({ id, name }: Group): void {
  const save = (next: string): Promise<void> =>
    api.groups.rename({ id, name: next }).then(() => invalidate(api.groups.list));
  openDialog((close) => (
    <NameDialog title="Rename group" submitLabel="Rename" initial={name} save={save} onClose={close} />
  ));
}

function GroupItem({ group }: { group: Group }): ReactElement {
  const subject = groupSubject(group);
  const waiting = group.stagedEmails.length;
  return (
    <Item
      leading={<SubjectAvatar subject={subject} />}
      title={group.name}
      description={subject.description + (waiting > 0 ? `, and ${waiting} yet to join` : '')}
      trailing={group.source === 'sso' && <Badge>Single sign-on</Badge>}
    />
  );
}

const COLUMNS: Column<Group>[] = [
  { header: 'Name', cell: (group) => <GroupItem group={group} /> },
  {
    header: 'Members',
    width: 120,
    cell: (group) =>
      group.source !== 'system' && (
        <Button
          size="sm"
          icon={Users}
          aria-label={`Members of ${group.name}`}
          onClick={() => showMembers(group.id)}
        >
          Members
        </Button>
      ),
  },
];

export function Groups(): ReactElement {
  const isAdmin = useMe().role === 'admin';
  const groups = useApi(api.groups.list, {});
  const create = isAdmin && (
    <Button variant="primary" icon={Plus} onClick={newGroup}>
      New group
    </Button>
  );
  const menu = (group: Group): ReactElement | false =>
    group.source !== 'system' && <GroupMenu group={group} />;
  return (
    <Section
      title="Groups"
      description="Share with a group, and whoever is in it gets that access."
      actions={create}
    >
      <Loaded query={groups}>
        {({ items }) => (
          <Table label="Groups" rows={items} columns={COLUMNS} actions={isAdmin ? menu : undefined} />
        )}
      </Loaded>
    </Section>
  );
}

function GroupMenu({ group }: { group: Group }): ReactElement {
  const remove = useAction(api.groups.delete);

  async function askAndDelete(): Promise<void> {
    const force = group.source === 'sso';
    const returning = force ? ' Single sign-on will make the group again, without those entries.' : '';
    const description = `Every sharing entry that names the group goes with it.${returning} This cannot be undone.`;
    if (await askToConfirm({ title: `Delete “${group.name}”?`, description, confirmLabel: 'Delete' }))
      remove.mutate({ id: group.id, force });
  }

  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="Actions" aria-label={`Actions for ${group.name}`} />}>
      {group.source === 'manual' && (
        <MenuItem icon={Pencil} onSelect={() => renameGroup(group)}>
          Rename…
        </MenuItem>
      )}
      <MenuItem icon={Trash2} danger onSelect={askAndDelete}>
        Delete…
      </MenuItem>
    </Menu>
  );
}

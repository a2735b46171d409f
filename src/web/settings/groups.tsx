import { Ellipsis, Pencil, Plus, Trash2, Users, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Group } from '../../common/operations/accounts.ts';
import { groupSubject, memberSubject, SubjectAvatar, SubjectPicker } from '../access/index.ts';
import { api, invalidate, useAction, useApi, useMe } from '../api/index.ts';
import {
  Avatar,
  askToConfirm,
  Button,
  type Column,
  Dialog,
  IconButton,
  Item,
  List,
  ListRow,
  Loaded,
  Menu,
  MenuItem,
  Muted,
  NameDialog,
  openDialog,
  Section,
  Table,
} from '../ui/index.ts';
import styles from './settings.module.css';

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
  return (
    <Item
      leading={<SubjectAvatar subject={subject} />}
      title={group.name}
      description={subject.description}
    />
  );
}

const COLUMNS: Column<Group>[] = [
  { header: 'Name', cell: (group) => <GroupItem group={group} /> },
  {
    header: 'Members',
    width: 120,
    cell: (group) =>
      group.source === 'manual' && (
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
    group.source === 'manual' && <GroupMenu group={group} />;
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
    const description = 'Every sharing entry that names the group goes with it. This cannot be undone.';
    if (await askToConfirm({ title: `Delete “${group.name}”?`, description, confirmLabel: 'Delete' }))
      remove.mutate({ id: group.id });
  }

  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="Actions" aria-label={`Actions for ${group.name}`} />}>
      <MenuItem icon={Pencil} onSelect={() => renameGroup(group)}>
        Rename…
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={askAndDelete}>
        Delete…
      </MenuItem>
    </Menu>
  );
}

function GroupDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const isAdmin = useMe().role === 'admin';
  const group = useApi(api.groups.list, {}).data?.items.find((candidate) => candidate.id === id);
  const members = useApi(api.members.list, {}).data?.items ?? [];
  const add = useAction(api.groups.addMember);
  const remove = useAction(api.groups.removeMember);
  const memberIds = new Set(group?.memberIds);
  const outside = members.filter((member) => !memberIds.has(member.id)).map(memberSubject);
  return (
    <Dialog title={group?.name ?? 'Group'} onClose={onClose} footer={<Button onClick={onClose}>Done</Button>}>
      <div className={styles.groupMembers}>
        {isAdmin && (
          <SubjectPicker
            label="Add a member"
            options={outside}
            onPick={(member) => add.mutate({ id, memberId: member.id })}
          />
        )}
        {memberIds.size === 0 && <Muted>Nobody is in this group yet.</Muted>}
        <List label="Group members">
          {members
            .filter((member) => memberIds.has(member.id))
            .map((member) => (
              <ListRow
                key={member.id}
                leading={<Avatar person={member} size={26} />}
                title={member.name}
                description={member.email}
                trailing={
                  isAdmin && (
                    <IconButton
                      icon={X}
                      label={`Remove ${member.name}`}
                      onClick={() => remove.mutate({ id, memberId: member.id })}
                    />
                  )
                }
              />
            ))}
        </List>
      </div>
    </Dialog>
  );
}

import { Ellipsis, KeyRound, UserMinus, UserPlus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Member, Role } from '../../common/operations/accounts.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import { Newcomers } from '../sso/index.ts';
import {
  Avatar,
  askToConfirm,
  Button,
  type Column,
  IconButton,
  Item,
  Loaded,
  Menu,
  MenuItem,
  Muted,
  matchesWords,
  openDialog,
  RelativeTime,
  SearchInput,
  Section,
  Select,
  Table,
} from '../ui/index.ts';
import { InviteDialog, OpenInvites } from './invites.tsx';
import { RemoveDialog, showResetLink } from './member-dialogs.tsx';
import { ROLE_NAMES } from './roles.ts';
import styles from './settings.module.css';

const SEARCHABLE_FROM = 10;

export function Members(): ReactElement {
  const me = useMe();
  const isAdmin = me.role === 'admin';
  const members = useApi(api.members.list, {});
  const [search, setSearch] = useState('');
  const name = (member: Member): ReactElement => (
    <Item
      leading={<Avatar person={member} size={26} />}
      title={
        <>
          {member.name} {member.id === me.id && <Muted>(you)</Muted>}
        </>
      }
      description={member.email}
    />
  );
  const columns: Column<Member>[] = [
    { header: 'Name', cell: name },
    {
      header: 'Role',
      width: 120,
      cell: (member) => (isAdmin ? <RoleSelect member={member} /> : ROLE_NAMES[member.role]),
    },
    {
      header: 'Joined',
      width: 110,
      secondary: true,
      cell: (member) => <RelativeTime at={member.joinedAt} />,
    },
  ];
  const invite = isAdmin && (
    <Button
      variant="primary"
      icon={UserPlus}
      onClick={() => openDialog((close) => <InviteDialog onClose={close} />)}
    >
      Invite
    </Button>
  );
  return (
    <>
      {isAdmin && <Newcomers />}
      <Section title="Members" description={`Everyone in ${me.org.name}.`} actions={invite}>
        <Loaded query={members}>
          {({ items }) => (
            <>
              {items.length >= SEARCHABLE_FROM && (
                <SearchInput
                  label="Search members"
                  value={search}
                  onChange={(event) => setSearch(event.target.value)}
                />
              )}
              <Table
                label="Members"
                rows={items.filter((member) => matchesWords(`${member.name} ${member.email}`, search))}
                columns={columns}
                actions={
                  isAdmin ? (member) => member.id !== me.id && <MemberActions member={member} /> : undefined
                }
              />
            </>
          )}
        </Loaded>
      </Section>
      {isAdmin && <OpenInvites />}
    </>
  );
}

function RoleSelect({ member }: { member: Member }): ReactElement {
  const me = useMe();
  const setRole = useAction(api.members.setRole, { invalidates: [api.members.list, api.auth.me] });

  async function choose(role: Role): Promise<void> {
    const question = {
      title: 'Stop being an admin?',
      description: 'Only another admin can make you one again.',
      confirmLabel: 'Become a member',
    };
    if (member.id !== me.id || (await askToConfirm(question))) setRole.mutate({ id: member.id, role });
  }

  return (
    <Select
      quiet
      className={styles.role}
      aria-label={`Role of ${member.name}`}
      value={setRole.isPending ? setRole.variables.role : member.role}
      onChange={(event) => choose(event.target.value as Role)}
    >
      {Object.entries(ROLE_NAMES).map(([role, name]) => (
        <option key={role} value={role}>
          {name}
        </option>
      ))}
    </Select>
  );
}

function MemberActions({ member }: { member: Member }): ReactElement {
  const { id, name } = member;
  const reset = useAction(api.members.resetLink, {
    invalidates: [],
    onSuccess: ({ link }) => showResetLink(link, name),
  });
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
      <MenuItem icon={KeyRound} onSelect={() => reset.mutate({ id })}>
        Make a password reset link
      </MenuItem>
      <MenuItem
        icon={UserMinus}
        danger
        onSelect={() => openDialog((close) => <RemoveDialog member={member} onClose={close} />)}
      >
        Remove from org
      </MenuItem>
    </Menu>
  );
}

import { Ellipsis, KeyRound, ShieldCheck, ShieldOff } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { PlatformUser } from '../../common/operations/administration.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import {
  Avatar,
  askToConfirm,
  Badge,
  type Column,
  IconButton,
  Item,
  Loaded,
  LoadMore,
  Menu,
  MenuItem,
  Muted,
  SearchInput,
  Section,
  Table,
  useDebounced,
} from '../ui/index.ts';
import { showResetLink } from './member-dialogs.tsx';

const COLUMNS: Column<PlatformUser>[] = [
  {
    header: 'Name',
    cell: (user) => (
      <Item
        leading={<Avatar person={user} size={26} />}
        title={user.name}
        description={user.email}
        trailing={user.platformAdmin && <Badge tone="accent">Platform admin</Badge>}
      />
    ),
  },
  { header: 'Orgs', width: 150, secondary: true, cell: ({ orgs }) => orgs.join(', ') || <Muted>None</Muted> },
  {
    header: 'Address',
    width: 120,
    secondary: true,
    cell: ({ emailProven }) => (emailProven ? 'Confirmed' : <Muted>Not confirmed</Muted>),
  },
];

export function PlatformUsers(): ReactElement {
  const [search, setSearch] = useState('');
  const users = usePagedApi(api.platform.users, { search: useDebounced(search) }, { keepPrevious: true });
  return (
    <Section title="All users" description="Every account on this server.">
      <SearchInput label="Search users" value={search} onChange={(event) => setSearch(event.target.value)} />
      <Loaded query={users}>
        {(rows) => (
          <Table
            label="All users"
            rows={rows}
            columns={COLUMNS}
            actions={(user) => <UserActions user={user} />}
          />
        )}
      </Loaded>
      <LoadMore query={users} />
    </Section>
  );
}

function questionAbout({
  name,
  platformAdmin,
  emailProven,
}: PlatformUser): Parameters<typeof askToConfirm>[0] {
  if (platformAdmin)
    return {
      title: `Take the flag from ${name}?`,
      description: 'They keep their roles in their orgs.',
      confirmLabel: 'Take it',
    };
  const doubt = emailProven ? '' : ' Their address is not confirmed, so be sure who they are.';
  return {
    title: `Make ${name} a platform admin?`,
    description: `They could reset anyone’s password, and reach the server’s network and disk. Their org’s own sign-on, and a password set by its admin’s link, stop working for them.${doubt}`,
    confirmLabel: 'Make platform admin',
  };
}

function UserActions({ user }: { user: PlatformUser }): ReactElement {
  const { id, name, platformAdmin } = user;
  const setAdmin = useAction(api.platform.setAdmin, { invalidates: [api.auth.me, api.platform.users] });
  const reset = useAction(api.platform.resetLink, {
    invalidates: [],
    onSuccess: ({ link }) => showResetLink(link, name),
  });

  async function toggle(): Promise<void> {
    if (await askToConfirm(questionAbout(user))) setAdmin.mutate({ id, on: !platformAdmin });
  }

  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
      <MenuItem icon={KeyRound} onSelect={() => reset.mutate({ id })}>
        Make a password reset link
      </MenuItem>
      <MenuItem icon={platformAdmin ? ShieldOff : ShieldCheck} onSelect={toggle}>
        {platformAdmin ? 'Take the platform admin flag' : 'Make platform admin'}
      </MenuItem>
    </Menu>
  );
}

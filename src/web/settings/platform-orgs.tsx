import { Building2, Ellipsis, Link2, Plus, SquarePen } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { PlatformOrg } from '../../common/operations/administration.ts';
import { api, invalidate, useAction, usePagedApi } from '../api/index.ts';
import {
  Button,
  type Column,
  Field,
  FormDialog,
  IconButton,
  Input,
  Item,
  Loaded,
  LoadMore,
  Menu,
  MenuItem,
  NameDialog,
  openDialog,
  RelativeTime,
  SearchInput,
  SecretDialog,
  Section,
  Table,
  useDebounced,
} from '../ui/index.ts';

const COLUMNS: Column<PlatformOrg>[] = [
  {
    header: 'Name',
    cell: ({ name, slug, url }) => (
      <Item leading={<Building2 />} title={name} description={url ? new URL(url).host : slug} />
    ),
  },
  { header: 'Members', width: 90, cell: ({ members }) => members },
  {
    header: 'Created',
    width: 110,
    secondary: true,
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
];

function showInvite({ link }: { link: string }): void {
  openDialog((close) => (
    <SecretDialog label="invite link" secret={link} onClose={close}>
      Whoever joins by it is the org’s first admin. It works for seven days.
    </SecretDialog>
  ));
}

function createOrg(): void {
  async function save(name: string): Promise<void> {
    showInvite(await api.orgs.create({ name }));
    void invalidate(api.platform.orgs);
  }
  openDialog((close) => <NameDialog title="New org" submitLabel="Create" save={save} onClose={close} />);
}

export function PlatformOrgs(): ReactElement {
  const [search, setSearch] = useState('');
  const orgs = usePagedApi(api.platform.orgs, { search: useDebounced(search) }, { keepPrevious: true });
  const create = (
    <Button variant="primary" icon={Plus} onClick={createOrg}>
      New org
    </Button>
  );
  return (
    <Section
      title="All orgs"
      description="You see inside only those that you are a member of."
      actions={create}
    >
      <SearchInput label="Search orgs" value={search} onChange={(event) => setSearch(event.target.value)} />
      <Loaded query={orgs}>
        {(rows) => (
          <Table label="All orgs" rows={rows} columns={COLUMNS} actions={(org) => <OrgActions org={org} />} />
        )}
      </Loaded>
      <LoadMore query={orgs} />
    </Section>
  );
}

function OrgActions({ org }: { org: PlatformOrg }): ReactElement {
  const invite = useAction(api.platform.inviteAdmin, { onSuccess: showInvite });
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${org.name}`} />}>
      <MenuItem
        icon={SquarePen}
        onSelect={() => openDialog((close) => <SlugDialog org={org} onClose={close} />)}
      >
        Change slug
      </MenuItem>
      {org.members === 0 && (
        <MenuItem icon={Link2} onSelect={() => invite.mutate({ id: org.id })}>
          Make a new invite link
        </MenuItem>
      )}
    </Menu>
  );
}

function SlugDialog({ org, onClose }: { org: PlatformOrg; onClose(): void }): ReactElement {
  const [slug, setSlug] = useState(org.slug);
  const save = useAction(api.platform.setSlug, { inlineError: true, onSuccess: onClose });
  const hint = org.url
    ? 'Links to its present address stop working, and its members sign in again.'
    : 'It becomes the org’s subdomain once the server has a base domain.';
  return (
    <FormDialog
      size="sm"
      title={`Change the slug of ${org.name}`}
      submitLabel="Save"
      onSubmit={() => save.mutate({ id: org.id, slug })}
      pending={save.isPending}
      error={save.error}
      onClose={onClose}
    >
      <Field label="Slug" hint={hint}>
        <Input value={slug} maxLength={63} required onChange={(event) => setSlug(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

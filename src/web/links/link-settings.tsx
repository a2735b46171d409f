import { Link as RouterLink } from '@tanstack/react-router';
import { Globe } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Link } from '../../common/operations/links.ts';
import { api, useAction, useApi, usePagedApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import {
  type Column,
  EmptyState,
  Item,
  Loaded,
  LoadMore,
  RelativeTime,
  Section,
  Switch,
  Table,
} from '../ui/index.ts';
import { LinkIcon, RevokeButton, StateBadge } from './link-parts.tsx';

const COLUMNS: Column<Link>[] = [
  {
    header: 'Shows',
    cell: (link) => (
      <Item
        leading={<LinkIcon link={link} />}
        title={<RouterLink to={hrefOf(link.resource)}>{link.resource.name}</RouterLink>}
        description={link.chart ? `Embed of “${link.chart.title}”` : `The whole ${link.resource.type}`}
        trailing={<StateBadge link={link} />}
      />
    ),
  },
  { header: 'Made by', width: 150, secondary: true, cell: ({ createdBy }) => createdBy.name },
  { header: 'Made', width: 110, secondary: true, cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
  {
    header: 'Expires',
    width: 110,
    secondary: true,
    cell: ({ expiresAt }) => (expiresAt ? <RelativeTime at={expiresAt} /> : 'Never'),
  },
];

export function LinkSettings(): ReactElement {
  const policy = useApi(api.links.policy, {}).data;
  const setPolicy = useAction(api.links.setPolicy);
  const links = usePagedApi(api.links.listAll, {});
  return (
    <>
      <Section
        title="Public links"
        description="A member who may share a notebook, document or dashboard can then open it to people without a sign-in, or embed one of its charts. Turning this off stops every link at once, until it is turned on again."
      >
        <Switch
          label="Allow public links"
          disabled={!policy}
          checked={(setPolicy.isPending ? setPolicy.variables : policy)?.allowed ?? false}
          onChange={(allowed) => setPolicy.mutate({ allowed })}
        />
      </Section>
      <Section title="The org’s links">
        <Loaded query={links}>
          {(items) => (
            <Table
              label="Public links"
              rows={items}
              columns={COLUMNS}
              actions={(link) => <RevokeButton link={link} />}
              empty={
                <EmptyState
                  icon={Globe}
                  title="Nothing is public"
                  description="Members make links from Share."
                />
              }
            />
          )}
        </Loaded>
        <LoadMore query={links} />
      </Section>
    </>
  );
}

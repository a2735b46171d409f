// The share dialog's part.
import { Link as RouterLink } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Link } from '../../common/operations/links.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useApi, useMe } from '../api/index.ts';
import { Button, CopyButton, List, ListRow, Muted, openDialog, RelativeTime } from '../ui/index.ts';
import { LinkIcon, RevokeButton, StateBadge } from './link-parts.tsx';
import styles from './links.module.css';
import { frameOf, NewLinkDialog } from './new-link-dialog.tsx';

export function PublicLinks({ resource }: { resource: Resource }): ReactNode {
  const { id } = resource;
  const policy = useApi(api.links.policy, {}).data;
  const links = useApi(api.links.list, { id }, { watch: id }).data?.items;
  const isAdmin = useMe().role === 'admin';
  if (!policy || !links) return null;
  const create = (): void => openDialog((close) => <NewLinkDialog resource={resource} onClose={close} />);
  return (
    <section>
      <div className={styles.header}>
        <h3>Public links</h3>
        {policy.allowed && (
          <Button size="sm" variant="ghost" icon={Plus} onClick={create}>
            New public link
          </Button>
        )}
      </div>
      {!policy.allowed && (
        <Muted>
          They are off in this org.{' '}
          {isAdmin ? <RouterLink to="/settings/links">Allow them</RouterLink> : 'An admin can allow them.'}
        </Muted>
      )}
      {policy.allowed && links.length === 0 && <Muted>None. Only the people above can open it.</Muted>}
      {links.length > 0 && (
        <List label="Public links">
          {links.map((link) => (
            <LinkRow key={link.id} link={link} />
          ))}
        </List>
      )}
    </section>
  );
}

function LinkRow({ link }: { link: Link }): ReactElement {
  const { url, chart, createdBy, expiresAt, state } = link;
  return (
    <ListRow
      leading={<LinkIcon link={link} />}
      title={chart ? `Embed of “${chart.title}”` : 'Anyone with the link can read'}
      description={
        <>
          Made by {createdBy.name} · {state === 'expired' ? 'Expired' : 'Expires'}{' '}
          {expiresAt ? <RelativeTime at={expiresAt} /> : 'never'}
        </>
      }
      trailing={
        <div className={styles.actions}>
          <StateBadge link={link} />
          {url && state === 'active' && (
            <CopyButton
              label={chart ? 'embed code' : 'public link'}
              value={chart ? frameOf(url, chart.title) : url}
            />
          )}
          <RevokeButton link={link} />
        </div>
      }
    />
  );
}

import { Fingerprint, Unlink } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Identity } from '../../common/operations/sso.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { askToConfirm, Button, IconButton, List, ListRow, RelativeTime, Section } from '../ui/index.ts';
import { KINDS } from './kinds.ts';
import styles from './sso.module.css';
import { linkThrough } from './trips.ts';

/** Shows nothing on a server without providers. */
export function Identities(): ReactElement | null {
  const { data } = useApi(api.identities.list, {});
  const link = useAction(linkThrough);
  if (!data || data.items.length + data.linkable.length === 0) return null;
  return (
    <Section title="Linked identities" description="Each signs in as you, even if its email address changes.">
      {data.items.length > 0 && (
        <List label="Linked identities">
          {data.items.map((identity) => (
            <Row key={identity.id} identity={identity} />
          ))}
        </List>
      )}
      {data.linkable.length > 0 && (
        <div className={styles.row}>
          {data.linkable.map(({ id, name, kind }) => (
            <Button
              key={id}
              icon={KINDS[kind].Icon}
              loading={link.isPending && link.variables === id}
              onClick={() => link.mutate(id)}
            >
              Link {name}
            </Button>
          ))}
        </div>
      )}
    </Section>
  );
}

function Row({ identity: { id, provider, label, lastUsedAt } }: { identity: Identity }): ReactElement {
  const unlink = useAction(api.identities.unlink);

  async function askAndUnlink(): Promise<void> {
    const description = `${label} will no longer sign in as you, unless ${provider} vouches for your account's address.`;
    if (await askToConfirm({ title: `Unlink ${provider}?`, description, confirmLabel: 'Unlink' }))
      unlink.mutate({ id });
  }

  return (
    <ListRow
      leading={<Fingerprint />}
      title={provider}
      description={
        <>
          {label} · used <RelativeTime at={lastUsedAt} />
        </>
      }
      trailing={<IconButton icon={Unlink} label={`Unlink ${provider}`} onClick={askAndUnlink} />}
    />
  );
}

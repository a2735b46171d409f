import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Newcomer } from '../../common/operations/sso.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Avatar, Button, IconButton, List, ListRow, Section } from '../ui/index.ts';
import styles from './sso.module.css';

/** For admins. Shows nothing while nobody waits. */
export function Newcomers(): ReactElement | null {
  const { data } = useApi(api.newcomers.list, {});
  if (!data?.items.length) return null;
  return (
    <Section title="Waiting for approval" description="They have signed in at a provider, and ask to join.">
      <List label="Newcomers">
        {data.items.map((newcomer) => (
          <Row key={newcomer.id} newcomer={newcomer} />
        ))}
      </List>
    </Section>
  );
}

function Row({ newcomer }: { newcomer: Newcomer }): ReactElement {
  const { id, name, email, verified, provider } = newcomer;
  const approve = useAction(api.newcomers.approve, { invalidates: [api.newcomers.list, api.members.list] });
  const decline = useAction(api.newcomers.decline);
  const controls = (
    <div className={styles.controls}>
      <Button
        aria-label={`Approve ${name}`}
        loading={approve.isPending}
        onClick={() => approve.mutate({ id })}
      >
        Approve
      </Button>
      <IconButton icon={X} label={`Decline ${name}`} onClick={() => decline.mutate({ id })} />
    </div>
  );
  const description = `${email}${verified ? '' : ' (unverified)'} · ${provider}`;
  return (
    <ListRow
      leading={<Avatar person={newcomer} size={26} />}
      title={name}
      description={description}
      trailing={controls}
    />
  );
}

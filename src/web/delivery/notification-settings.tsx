import type { ReactElement, ReactNode } from 'react';
import type { Delivery } from '../../common/operations/delivery.ts';
import { api, useAction, useApi, useMe, usePagedApi } from '../api/index.ts';
import { PushSettings } from '../inbox/index.ts';
import {
  Badge,
  Button,
  Choice,
  type Column,
  Item,
  Loaded,
  LoadMore,
  Muted,
  namedOptions,
  RelativeTime,
  Section,
  Switch,
  Table,
  type Tone,
  toast,
} from '../ui/index.ts';
import styles from './delivery.module.css';
import { Webhooks } from './webhooks.tsx';

const STATES: Record<Delivery['state'], [label: string, tone: Tone]> = {
  sending: ['Sending', 'neutral'],
  sent: ['Sent', 'success'],
  failed: ['Failed', 'danger'],
};

const COLUMNS: Column<Delivery>[] = [
  {
    header: 'Message',
    cell: ({ subject, to, error }) => <Item title={subject} description={error ?? `To ${to}`} />,
  },
  {
    header: 'State',
    width: 90,
    cell: ({ state }) => <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge>,
  },
  { header: 'When', width: 110, secondary: true, cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
];

export function NotificationSettings(): ReactElement {
  return (
    <>
      <PushSettings />
      <Forwarding />
      <Webhooks />
      <Sent />
    </>
  );
}

function Forwarding(): ReactElement {
  const { email: address } = useMe();
  const settings = useApi(api.deliveries.settings, {});
  const webhooks = useApi(api.webhooks.list, {}).data?.items ?? [];
  const forward = useAction(api.deliveries.forward);
  const test = useAction(api.deliveries.test, {
    onSuccess: () => toast(`A test is on its way to ${address}`),
  });
  return (
    <Section
      title="Forward your Inbox"
      description="Each new item is also sent here, with its note and a link."
    >
      <Loaded query={settings}>
        {({ email, webhook, canEmail }) => (
          <div className={styles.choices}>
            <div className={styles.email}>
              <Switch
                label={`Email ${address}`}
                checked={email}
                disabled={!canEmail && !email}
                onChange={(on) => forward.mutate({ email: on })}
              />
              {canEmail && (
                <Button size="sm" loading={test.isPending} onClick={() => test.mutate({})}>
                  Send a test
                </Button>
              )}
            </div>
            {!canEmail && (
              <Muted>
                This server cannot send email. Whoever runs it can set <code>AETHER_SMTP_URL</code>.
              </Muted>
            )}
            {webhooks.length > 0 && (
              <Choice
                label="Post to"
                className={styles.webhook}
                options={[['', 'No webhook'], ...namedOptions(webhooks)]}
                value={webhook ?? ''}
                onChange={(value) => forward.mutate({ webhook: value || null })}
              />
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function Sent(): ReactNode {
  const sent = usePagedApi(api.deliveries.list, { limit: 10 });
  if (!sent.data?.length) return null;
  return (
    <Section
      title="Sent for you"
      description="In the last 30 days. One that does not get through is tried for a day."
    >
      <Table label="Sent messages" rows={sent.data} columns={COLUMNS} />
      <LoadMore query={sent} />
    </Section>
  );
}

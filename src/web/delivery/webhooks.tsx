import { Plus, Send, Webhook as WebhookIcon } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Webhook } from '../../common/operations/delivery.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Button,
  type Column,
  EmptyState,
  Field,
  FormDialog,
  IconButton,
  Input,
  Item,
  Loaded,
  openDialog,
  RemoveButton,
  SecretDialog,
  Section,
  Table,
  toast,
} from '../ui/index.ts';

const COLUMNS: Column<Webhook>[] = [
  { header: 'Name', cell: ({ name }) => <Item leading={<WebhookIcon />} title={name} /> },
  { header: 'Posts to', secondary: true, cell: ({ host }) => host },
];

export function openWebhookDialog(onAdded?: (webhook: Webhook) => void): void {
  openDialog((close) => <WebhookDialog onAdded={onAdded} onClose={close} />);
}

export function Webhooks(): ReactElement {
  const webhooks = useApi(api.webhooks.list, {});
  const add = (
    <Button icon={Plus} onClick={() => openWebhookDialog()}>
      New webhook
    </Button>
  );
  return (
    <Section
      title="Webhooks"
      description="Addresses that your Inbox and your schedules can post to."
      actions={add}
    >
      <Loaded query={webhooks}>
        {({ items }) => (
          <Table
            label="Webhooks"
            rows={items}
            columns={COLUMNS}
            actions={(webhook) => <Actions webhook={webhook} />}
            empty={
              <EmptyState
                icon={WebhookIcon}
                title="No webhooks yet"
                description="Add the incoming webhook of a Slack channel, or an address of your own."
              />
            }
          />
        )}
      </Loaded>
    </Section>
  );
}

function Actions({ webhook: { id, name } }: { webhook: Webhook }): ReactElement {
  const test = useAction(api.deliveries.test, { onSuccess: () => toast(`${name} took the test`) });
  const remove = useAction(api.webhooks.delete);
  return (
    <>
      <IconButton icon={Send} label={`Send a test to ${name}`} onClick={() => test.mutate({ webhook: id })} />
      <RemoveButton
        verb="Delete"
        name={name}
        description="Whatever posts to it stops doing so. This cannot be undone."
        onConfirm={() => remove.mutate({ webhook: id })}
      />
    </>
  );
}

function WebhookDialog({
  onAdded,
  onClose,
}: {
  onAdded?(webhook: Webhook): void;
  onClose(): void;
}): ReactElement {
  const [name, setName] = useState('');
  const [url, setUrl] = useState('');
  const create = useAction(api.webhooks.create, { inlineError: true, onSuccess: onAdded });
  if (create.data) {
    return (
      <SecretDialog label="signing secret" secret={create.data.secret} onClose={onClose}>
        A receiver of your own checks each request's <code>Aether-Signature</code> with it. Slack does not
        need it.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="New webhook"
      submitLabel="Add"
      onSubmit={() => create.mutate({ name, url: url.trim() })}
      disabled={!name.trim() || !url.trim()}
      pending={create.isPending}
      error={create.error}
      onClose={onClose}
    >
      <Field label="Name">
        <Input
          value={name}
          maxLength={200}
          placeholder="#sales"
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field label="Address" hint="It is stored encrypted, and not shown again.">
        <Input
          mono
          type="url"
          value={url}
          placeholder="https://"
          onChange={(event) => setUrl(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

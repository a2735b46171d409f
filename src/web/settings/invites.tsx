import { Link2, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Invite, Role } from '../../common/operations/accounts.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Checkbox,
  Choice,
  type Column,
  ErrorCallout,
  Field,
  FormDialog,
  IconButton,
  Input,
  Item,
  optionsOf,
  RelativeTime,
  SecretDialog,
  Section,
  Table,
  toast,
} from '../ui/index.ts';
import { ROLE_NAMES } from './roles.ts';
import styles from './settings.module.css';

export function InviteDialog({ onClose }: { onClose(): void }): ReactElement {
  const [form, setForm] = useState({
    email: '',
    role: 'member' as Role,
    maxUses: 1,
    expiresInDays: 7,
    send: true,
  });
  const change = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const create = useAction(api.invites.create, { inlineError: true });
  const email = form.email.trim() || undefined;
  const maxUses = email ? 1 : form.maxUses;
  const canSend = useApi(api.auth.status, {}).data?.sendsMail === true && email !== undefined;
  const send = canSend && form.send;
  if (create.data) {
    const whom = email ?? (maxUses === 1 ? 'the person you are inviting' : `up to ${maxUses} people`);
    return (
      <SecretDialog label="invite link" secret={create.data.link} onClose={onClose}>
        {send ? `It is also on its way to ${whom} by email.` : `Send it to ${whom} yourself.`}
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="Invite people"
      submitLabel={send ? 'Send invite' : 'Create link'}
      onSubmit={() => create.mutate({ ...form, email, maxUses, send })}
      pending={create.isPending}
      error={create.error}
      onClose={onClose}
    >
      <Field label="Email" hint="Leave it empty to let anyone with the link join.">
        <Input type="email" value={form.email} onChange={(event) => change({ email: event.target.value })} />
      </Field>
      {canSend && (
        <Checkbox
          label="Send the link by email"
          checked={form.send}
          onChange={(on) => change({ send: on })}
        />
      )}
      <div className={styles.trio}>
        <Choice
          label="Role"
          options={optionsOf(ROLE_NAMES)}
          value={form.role}
          onChange={(role) => change({ role })}
        />
        <Choice
          label="Works for"
          options={[
            [1, '1 person'],
            [10, '10 people'],
            [100, '100 people'],
          ]}
          value={maxUses}
          disabled={Boolean(email)}
          onChange={(count) => change({ maxUses: count })}
        />
        <Choice
          label="Expires in"
          options={[1, 7, 30].map((days) => [days, countOf(days, 'day')])}
          value={form.expiresInDays}
          onChange={(expiresInDays) => change({ expiresInDays })}
        />
      </div>
    </FormDialog>
  );
}

const COLUMNS: Column<Invite>[] = [
  {
    header: 'For',
    cell: ({ email, uses, maxUses }) => (
      <Item
        leading={<Link2 />}
        title={email ?? 'Anyone with the link'}
        description={maxUses > 1 && `Used ${uses} of ${maxUses} times`}
      />
    ),
  },
  { header: 'Role', width: 120, secondary: true, cell: ({ role }) => ROLE_NAMES[role] },
  { header: 'Expires', width: 110, cell: ({ expiresAt }) => <RelativeTime at={expiresAt} /> },
];

export function OpenInvites(): ReactNode {
  const { data, error } = useApi(api.invites.list, {});
  const revoke = useAction(api.invites.revoke, { onSuccess: () => toast('Invite link revoked') });
  if (error) return <ErrorCallout error={error} />;
  if (!data?.items.length) return null;
  const revokeButton = ({ id }: Invite): ReactElement => (
    <IconButton icon={X} label="Revoke link" onClick={() => revoke.mutate({ id })} />
  );
  return (
    <Section title="Open invite links">
      <Table label="Open invite links" rows={data.items} columns={COLUMNS} actions={revokeButton} />
    </Section>
  );
}

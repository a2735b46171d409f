import { MailCheck, Monitor, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { SignIn } from '../../common/operations/administration.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import {
  Badge,
  Button,
  type Column,
  Field,
  FormDialog,
  IconButton,
  Input,
  Item,
  Loaded,
  openDialog,
  RelativeTime,
  Section,
  Table,
  toast,
} from '../ui/index.ts';
import styles from './settings.module.css';

export function Security(): ReactElement {
  const { hasPassword } = useMe();
  const change = (
    <Button onClick={() => openDialog((close) => <PasswordDialog onClose={close} />)}>Change password</Button>
  );
  return (
    <>
      <Section
        title="Password"
        description={
          hasPassword ? 'Changing it ends your other sign-ins.' : 'You have none: you use single sign-on.'
        }
        actions={hasPassword && change}
      />
      <Address />
      <SignIns />
    </>
  );
}

function PasswordDialog({ onClose }: { onClose(): void }): ReactElement {
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  const change = useAction(api.account.changePassword, {
    inlineError: true,
    invalidates: [api.sessions.list],
    onSuccess() {
      toast('Password changed');
      onClose();
    },
  });
  return (
    <FormDialog
      size="sm"
      title="Change your password"
      submitLabel="Change"
      onSubmit={() => change.mutate({ current, password })}
      pending={change.isPending}
      error={change.error}
      onClose={onClose}
    >
      <Field label="Current password">
        <Input
          type="password"
          autoComplete="current-password"
          required
          value={current}
          onChange={(event) => setCurrent(event.target.value)}
        />
      </Field>
      <Field label="New password" hint="At least 8 characters.">
        <Input
          type="password"
          autoComplete="new-password"
          required
          minLength={8}
          value={password}
          onChange={(event) => setPassword(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

function Address(): ReactElement {
  const { email, emailProven } = useMe();
  const sendsMail = useApi(api.auth.status, {}).data?.sendsMail;
  const request = useAction(api.account.requestProof, {
    onSuccess: () => toast(`A link is on its way to ${email}`),
  });
  const send = (
    <Button loading={request.isPending} onClick={() => request.mutate({})}>
      Confirm by email
    </Button>
  );
  const state = emailProven ? <Badge tone="success">Confirmed</Badge> : <Badge>Not confirmed</Badge>;
  return (
    <Section
      title="Email address"
      description="With a confirmed address, your tokens and keys outlast a password reset."
      actions={!emailProven && sendsMail && send}
    >
      <div className={styles.card}>
        <Item leading={<MailCheck />} title={email} trailing={state} />
      </div>
    </Section>
  );
}

const COLUMNS: Column<SignIn>[] = [
  {
    header: 'Browser',
    cell: ({ name, orgName, address, current }) => (
      <Item
        leading={<Monitor />}
        title={name}
        description={[orgName, address].filter(Boolean).join(' · ')}
        trailing={current && <Badge>This one</Badge>}
      />
    ),
  },
  {
    header: 'Signed in',
    width: 110,
    secondary: true,
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
  {
    header: 'Last used',
    width: 110,
    cell: ({ createdAt, lastUsedAt }) => <RelativeTime at={lastUsedAt ?? createdAt} />,
  },
];

function SignIns(): ReactElement {
  const signIns = useApi(api.sessions.list, {});
  const revoke = useAction(api.sessions.revoke);
  const revokeOthers = useAction(api.sessions.revokeOthers);
  const endOthers = signIns.data?.items.some(({ current }) => !current) && (
    <Button loading={revokeOthers.isPending} onClick={() => revokeOthers.mutate({})}>
      Sign out the others
    </Button>
  );
  const endOne = ({ id, name, current }: SignIn): ReactElement | false =>
    !current && <IconButton icon={X} label={`Sign out ${name}`} onClick={() => revoke.mutate({ id })} />;
  return (
    <Section title="Sign-ins" description="Terminals and scripts are under Tokens." actions={endOthers}>
      <Loaded query={signIns}>
        {({ items }) => <Table label="Sign-ins" rows={items} columns={COLUMNS} actions={endOne} />}
      </Loaded>
    </Section>
  );
}

import { useNavigate } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Role } from '../../common/operations/accounts.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Field, Input } from '../ui/index.ts';
import { beginSession } from './account.ts';
import { EntryCard, EntryForm } from './entry-card.tsx';
import { NewPasswordField, UnusableLink, useSecret } from './link-parts.tsx';
import { ProviderButtons } from './provider-buttons.tsx';

export function JoinPage(): ReactElement | null {
  const secret = useSecret();
  const invite = useApi(api.invites.inspect, { secret }, { enabled: secret !== '', staleTime: Infinity });
  if (invite.data) return <JoinForm secret={secret} invite={invite.data} />;
  return <UnusableLink query={invite} />;
}

interface JoinFormProps {
  secret: string;
  invite: { orgId: string | null; orgName: string | null; role: Role; email: string | null };
}

function JoinForm({ secret, invite }: JoinFormProps): ReactElement {
  const navigate = useNavigate();
  const isFirst = invite.orgName === null;
  const accept = useAction(api.invites.accept, {
    invalidates: [],
    inlineError: true,
    onSuccess: (me) => {
      beginSession(me);
      return navigate({ to: '/library', replace: true });
    },
  });
  const submit = (field: (name: string) => string): void => {
    const account = { name: field('name'), email: field('email'), password: field('password') };
    accept.mutate({ secret, ...account, orgName: isFirst ? field('orgName') : undefined });
  };
  const invitedAs = invite.role === 'admin' ? 'an admin' : 'a member';
  return (
    <EntryCard
      title={isFirst ? 'Welcome to Aether' : `Join ${invite.orgName}`}
      description={isFirst ? 'Name your org and create its first admin.' : `You are invited as ${invitedAs}.`}
      footer={!isFirst && 'If you have an account on this server, give its email and password.'}
    >
      <EntryForm submitLabel={isFirst ? 'Create org' : 'Join'} action={accept} onSubmit={submit}>
        {isFirst && (
          <Field label="Org name">
            <Input name="orgName" autoComplete="organization" maxLength={200} required autoFocus />
          </Field>
        )}
        <Field label="Your name">
          <Input name="name" autoComplete="name" maxLength={200} required autoFocus={!isFirst} />
        </Field>
        <Field label="Email">
          <Input
            name="email"
            type="email"
            autoComplete="username"
            required
            defaultValue={invite.email ?? ''}
            readOnly={invite.email !== null}
          />
        </Field>
        <NewPasswordField />
      </EntryForm>
      {invite.orgId && invite.email && <ProviderButtons invitedTo={invite.orgId} />}
    </EntryCard>
  );
}

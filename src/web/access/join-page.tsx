import { Link, useLocation, useNavigate } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { hasCode } from '../../common/errors.ts';
import type { Role } from '../../common/operations/accounts.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, ErrorCallout, Field, Input } from '../ui/index.ts';
import { beginSession } from './account.ts';
import { EntryCard, EntryForm } from './entry-card.tsx';

/** The secret is in the fragment, which browsers send to no server and put in no log. */
export function JoinPage(): ReactElement | null {
  const secret = useLocation({ select: (location) => location.hash });
  const invite = useApi(api.invites.inspect, { secret }, { enabled: secret !== '', staleTime: Infinity });
  if (invite.data) return <JoinForm secret={secret} invite={invite.data} />;
  if (secret && !invite.error) return null;
  return (
    <EntryCard title="This link cannot be used">
      {secret ? (
        <ErrorCallout error={invite.error} />
      ) : (
        <p>Its end is missing. Copy the whole link, with the part after the #.</p>
      )}
      {hasCode(invite.error, 'unavailable') && <Button onClick={() => invite.refetch()}>Try again</Button>}
      <Button asChild>
        <Link to="/library">Go to sign-in</Link>
      </Button>
    </EntryCard>
  );
}

interface JoinFormProps {
  secret: string;
  invite: { orgName: string | null; role: Role; email: string | null };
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
        <Field label="Password" hint="At least 8 characters.">
          <Input name="password" type="password" autoComplete="new-password" minLength={8} required />
        </Field>
      </EntryForm>
    </EntryCard>
  );
}

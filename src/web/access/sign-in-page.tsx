import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Me } from '../../common/operations/accounts.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Field, Input } from '../ui/index.ts';
import { beginSession } from './account.ts';
import { EntryCard, EntryForm } from './entry-card.tsx';
import { ProviderButtons } from './provider-buttons.tsx';

export function SignInPage(): ReactElement | null {
  const status = useApi(api.auth.status, {});
  const orgName = status.data?.orgName;
  const hasChoice = (me: Me): boolean => !orgName && me.otherOrgs.length > 0;
  const signIn = useAction(api.auth.signIn, {
    invalidates: [],
    inlineError: true,
    onSuccess: (me) => {
      if (!hasChoice(me)) beginSession(me);
    },
  });
  if (signIn.data && hasChoice(signIn.data))
    return <OrgChoice me={signIn.data} password={signIn.variables.password} />;
  if (status.isPending) return null;
  if (status.data?.setupNeeded) return <SetupNeeded />;
  const footer = (
    <>
      <Link to="/forgot-password">Forgot your password?</Link>
      <br />
      No account yet?{' '}
      {status.data?.registrationOpen ? (
        <Link to="/register">Create one</Link>
      ) : (
        'Ask an admin for an invite link'
      )}
      .
    </>
  );
  return (
    <EntryCard title={`Sign in to ${orgName ?? 'Aether'}`} footer={footer}>
      <EntryForm
        submitLabel="Sign in"
        action={signIn}
        onSubmit={(field) => signIn.mutate({ email: field('email'), password: field('password') })}
      >
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
      </EntryForm>
      <ProviderButtons />
    </EntryCard>
  );
}

/** A sign-in is for one org, so choosing another than the one that `me` is in signs in afresh. */
function OrgChoice({ me, password }: { me: Me; password: string }): ReactElement {
  const enter = useAction(
    async (orgId: string) =>
      orgId === me.org.id ? me : api.auth.signIn({ email: me.email, password, orgId }),
    { invalidates: [], onSuccess: beginSession },
  );
  return (
    <EntryCard title="Choose an org" description={`${me.email} is a member of several.`}>
      {[...me.otherOrgs, me.org].map(({ id, name }) => (
        <Button
          key={id}
          size="lg"
          loading={enter.isPending && enter.variables === id}
          onClick={() => enter.mutate(id)}
        >
          {name}
        </Button>
      ))}
    </EntryCard>
  );
}

function SetupNeeded(): ReactElement {
  return (
    <EntryCard title="Finish setting up Aether" description="This server has no accounts yet.">
      <p>
        Open the one-time link that the server printed in its terminal when it started. It creates the first
        admin, and looks like <code>{location.origin}/join#…</code>
      </p>
      <p>If you have lost the link, restart the server, and it prints another.</p>
    </EntryCard>
  );
}

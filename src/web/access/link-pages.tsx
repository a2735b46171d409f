// For someone who is signed out: asking for a one-time link, and using one.
import { useQuery } from '@tanstack/react-query';
import { Navigate } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { api, sessionQuery, useAction, useApi } from '../api/index.ts';
import { Field, Input } from '../ui/index.ts';
import { EntryCard, EntryForm } from './entry-card.tsx';
import { BACK_TO_SIGN_IN, NewPasswordField, UnusableLink, useSecret } from './link-parts.tsx';

const INLINE = { invalidates: [], inlineError: true };

/** With a fresh page load, so that nothing of whoever was signed in before stays in memory. */
function enterApp(): void {
  location.replace('/library');
}

export function ForgotPasswordPage(): ReactElement | null {
  const status = useApi(api.auth.status, {});
  const request = useAction(api.account.requestReset, INLINE);
  if (status.isPending) return null;
  if (request.isSuccess) {
    const description = `If ${request.variables.email} has an account, a link is on its way. It works for an hour.`;
    return <EntryCard title="Check your email" description={description} footer={BACK_TO_SIGN_IN} />;
  }
  if (status.data?.sendsMail === false) {
    return (
      <EntryCard title="Reset your password" footer={BACK_TO_SIGN_IN}>
        <p>This server sends no email. Ask an admin for a reset link, which they make in Settings.</p>
        <p>
          If you run the server, <code>aether recover</code> prints one.
        </p>
      </EntryCard>
    );
  }
  return (
    <EntryCard title="Reset your password" description="You get a link by email." footer={BACK_TO_SIGN_IN}>
      <EntryForm
        submitLabel="Send link"
        action={request}
        onSubmit={(field) => request.mutate({ email: field('email') })}
      >
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
      </EntryForm>
    </EntryCard>
  );
}

export function ResetPasswordPage(): ReactElement {
  const secret = useSecret();
  const link = useApi(api.account.inspectLink, { secret }, { enabled: secret !== '', staleTime: Infinity });
  const reset = useAction(api.account.resetPassword, {
    ...INLINE,
    onSuccess: ({ signedIn }) => signedIn && enterApp(),
  });
  if (!link.data) return <UnusableLink query={link} />;
  if (reset.data?.signedIn === false)
    return (
      <EntryCard title="Your password is set" description="To join an org, use it with an invite link." />
    );
  return (
    <EntryCard
      title="Choose a new password"
      footer="This signs you out everywhere else. Unless you had confirmed your address, it also ends your tokens, SSH keys and apps."
    >
      <EntryForm
        submitLabel="Set password"
        action={reset}
        onSubmit={(field) => reset.mutate({ secret, password: field('password') })}
      >
        <Field label="Email">
          <Input type="email" autoComplete="username" value={link.data.email} readOnly />
        </Field>
        <NewPasswordField label="New password" />
      </EntryForm>
    </EntryCard>
  );
}

/** It asks first, so that a link from someone else cannot slip a browser into their account. */
export function EnterPage(): ReactElement | null {
  const secret = useSecret();
  const session = useQuery(sessionQuery);
  const status = useApi(api.auth.status, {});
  const link = useApi(api.account.inspectLink, { secret }, { enabled: secret !== '', staleTime: Infinity });
  const enter = useAction(api.sessions.enter, { ...INLINE, onSuccess: enterApp });
  if (!link.data) return <UnusableLink query={link} />;
  if (session.isPending || status.isPending) return null;
  if (session.data?.email === link.data.email) return <Navigate to="/library" replace />;
  return (
    <EntryCard title={`Switch to ${status.data?.orgName ?? 'this org'}`}>
      <EntryForm submitLabel="Continue" action={enter} onSubmit={() => enter.mutate({ secret })}>
        <p>
          You will be signed in as <strong>{link.data.email}</strong>.
        </p>
      </EntryForm>
    </EntryCard>
  );
}

import { useNavigate } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { api, useAction, useApi } from '../api/index.ts';
import { Field, Input } from '../ui/index.ts';
import { beginSession } from './account.ts';
import { EntryCard, EntryForm } from './entry-card.tsx';
import { BACK_TO_SIGN_IN, NewPasswordField } from './link-parts.tsx';

export function RegisterPage(): ReactElement | null {
  const navigate = useNavigate();
  const status = useApi(api.auth.status, {});
  const register = useAction(api.auth.register, {
    invalidates: [],
    inlineError: true,
    onSuccess: (me) => {
      beginSession(me);
      return navigate({ to: '/library', replace: true });
    },
  });
  if (status.isPending) return null;
  if (status.data?.registrationOpen === false)
    return (
      <EntryCard
        title="Registration is closed"
        description="Ask an admin for an invite link."
        footer={BACK_TO_SIGN_IN}
      />
    );
  const submit = (field: (name: string) => string): void =>
    register.mutate({
      name: field('name'),
      email: field('email'),
      password: field('password'),
      orgName: field('orgName'),
    });
  return (
    <EntryCard
      title="Create an account"
      description="You get an org of your own. To join your team’s, ask for an invite link instead."
      footer={BACK_TO_SIGN_IN}
    >
      <EntryForm submitLabel="Create account" action={register} onSubmit={submit}>
        <Field label="Your name">
          <Input name="name" autoComplete="name" maxLength={200} required autoFocus />
        </Field>
        <Field label="Org name">
          <Input name="orgName" autoComplete="organization" maxLength={200} required />
        </Field>
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <NewPasswordField />
      </EntryForm>
    </EntryCard>
  );
}

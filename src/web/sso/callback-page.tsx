import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { EntryCard } from '../access/index.ts';
import { api, useAction } from '../api/index.ts';
import { Button, ErrorCallout } from '../ui/index.ts';
import styles from './sso.module.css';
import { type SignIn, signInThrough, tripOf } from './trips.ts';

/** Where a provider sends the browser back to. */
export function CallbackPage(): ReactElement {
  const trip = tripOf(new URLSearchParams(location.search).get('state'));
  const finish = useAction(api.sso.finish, {
    invalidates: [],
    inlineError: true,
    onSuccess: (answer) => {
      if ('returnTo' in answer) location.replace(answer.returnTo);
    },
  });
  const isSent = useRef(false);
  useEffect(() => {
    if (!isSent.current)
      finish.mutate({ callback: location.pathname + location.search, secret: trip?.secret ?? '' });
    isSent.current = true;
  });

  const { data: answer, error } = finish;
  const signIn = trip?.signIn;
  const isLink = trip && !signIn;
  const back = (
    <Button asChild size="lg">
      <a href={isLink ? '/settings' : '/'}>{isLink ? 'Back to your profile' : 'Back to sign-in'}</a>
    </Button>
  );
  if (error)
    return (
      <EntryCard title={isLink ? 'The identity was not linked' : 'You were not signed in'}>
        <ErrorCallout error={error} />
        {back}
      </EntryCard>
    );
  if (!signIn || !answer || 'returnTo' in answer)
    return <EntryCard title={isLink ? 'Linking…' : 'Signing in…'} />;
  if (answer.outcome === 'waiting')
    return (
      <EntryCard title="Waiting for approval" description={`You have asked to join ${answer.org.name}.`}>
        <p>Let one of its admins know. They can approve you in Settings, under Members.</p>
        <Again signIn={signIn}>Check again</Again>
      </EntryCard>
    );
  if (answer.outcome === 'choose_org')
    return (
      <EntryCard
        title="Join an org"
        description="Choose one only if you know it: its admins will manage your account."
      >
        {answer.orgs.map(({ id, name }) => (
          <Again key={id} signIn={{ ...signIn, orgId: id }}>
            Join {name}
          </Again>
        ))}
        {back}
      </EntryCard>
    );
  return (
    <EntryCard
      title="This address has an account"
      description={`It is in ${answer.orgs.map(({ name }) => name).join(', ') || 'no org'}, and nobody has yet proven that ${answer.email} is theirs.`}
    >
      <p>
        If it is yours, sign in to it another way and link this provider in your profile. Nothing is lost.
      </p>
      {back}
      <p>
        If it is yours and you have no other way in, take it over. That ends its password, tokens and other
        sign-ins.
      </p>
      <Again signIn={{ ...signIn, claim: 'account' }}>Take over the account</Again>
      <p>If you did not make it, someone else typed your address. Take only the address back.</p>
      <Again signIn={{ ...signIn, claim: 'address' }}>Start a new account</Again>
    </EntryCard>
  );
}

/** Goes to the provider once more, which by now knows the browser. */
function Again({ signIn, children }: { signIn: SignIn; children: ReactNode }): ReactElement {
  const again = useAction(signInThrough, { inlineError: true });
  return (
    <>
      <Button
        size="lg"
        className={styles.choice}
        loading={again.isPending}
        onClick={() => again.mutate(signIn)}
      >
        {children}
      </Button>
      {again.error && <ErrorCallout error={again.error} />}
    </>
  );
}

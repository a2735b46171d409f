import { type ReactElement, useState } from 'react';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, ErrorCallout } from '../ui/index.ts';
import { KINDS } from './kinds.ts';
import styles from './sso.module.css';
import { rememberedOrg, rememberOrg, signInThrough } from './trips.ts';

export function SignInButtons({ invitedTo }: { invitedTo?: string }): ReactElement | null {
  const [chosen, setChosen] = useState(rememberedOrg);
  const { data } = useApi(api.sso.options, { org: invitedTo ?? chosen });
  const signIn = useAction(signInThrough, { inlineError: true });
  if (!data?.items.length) return null;
  const { items, org } = data;
  const returnTo = invitedTo ? '/' : location.href.slice(location.origin.length);

  function go(providerId: string): void {
    if (invitedTo) rememberOrg(invitedTo);
    signIn.mutate({ providerId, orgId: org?.id, returnTo });
  }

  function forgetOrg(): void {
    rememberOrg(undefined);
    setChosen(undefined);
  }

  return (
    <>
      <p className={styles.divider}>{org ? `or, for ${org.name}` : 'or'}</p>
      {items.map(({ id, name, kind }) => (
        <Button
          key={id}
          size="lg"
          icon={KINDS[kind].Icon}
          className={styles.choice}
          loading={signIn.isPending && signIn.variables.providerId === id}
          onClick={() => go(id)}
        >
          Continue with {name}
        </Button>
      ))}
      {signIn.error && <ErrorCallout error={signIn.error} />}
      {chosen && !invitedTo && (
        <Button variant="ghost" size="sm" onClick={forgetOrg}>
          Not your org?
        </Button>
      )}
    </>
  );
}

// For someone who is signed in: confirming what a terminal or a mail asks.
import { CircleCheck, CircleX, MailCheck } from 'lucide-react';
import type { ReactElement } from 'react';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import { Button, Callout, EmptyState, Loaded, Page } from '../ui/index.ts';
import styles from './confirm-pages.module.css';
import { useSecret } from './link-parts.tsx';

export function CliLoginPage(): ReactElement {
  const me = useMe();
  const code = useSecret();
  const request = useApi(api.sessions.inspectLogin, { code }, { staleTime: Infinity });
  const answer = useAction(api.sessions.answerLogin, { invalidates: [] });
  const outcome = answer.variables?.allow ? (
    <EmptyState
      icon={CircleCheck}
      title="Your terminal is logged in"
      description="You can close this page."
    />
  ) : (
    <EmptyState icon={CircleX} title="Login refused" description="No token was made." />
  );
  return (
    <Page title="Log in a terminal">
      {answer.isSuccess ? (
        outcome
      ) : (
        <Loaded query={request}>
          {({ name, address, isFromHere }) => (
            <div className={styles.panel}>
              <p>
                <strong>{name}</strong> asks for a token that acts as {me.email} in{' '}
                <strong>{me.org.name}</strong>. Allow it only if your own terminal shows this code.
              </p>
              <p className={styles.code}>{code}</p>
              {!isFromHere && (
                <Callout tone="warning" title={`It asks from another address, ${address}`}>
                  If someone sent you this link, refuse it.
                </Callout>
              )}
              <div className={styles.buttons}>
                <Button
                  size="lg"
                  disabled={answer.isPending}
                  onClick={() => answer.mutate({ code, allow: false })}
                >
                  Refuse
                </Button>
                <Button
                  size="lg"
                  variant="primary"
                  disabled={answer.isPending}
                  onClick={() => answer.mutate({ code, allow: true })}
                >
                  Allow
                </Button>
              </div>
            </div>
          )}
        </Loaded>
      )}
    </Page>
  );
}

export function ProveAddressPage(): ReactElement {
  const me = useMe();
  const secret = useSecret();
  const prove = useAction(api.account.prove, { invalidates: [api.auth.me] });
  return (
    <Page title="Confirm your address">
      {me.emailProven ? (
        <EmptyState icon={CircleCheck} title="Your address is confirmed" description={me.email} />
      ) : (
        <EmptyState icon={MailCheck} title={`Is ${me.email} yours?`}>
          <Button variant="primary" loading={prove.isPending} onClick={() => prove.mutate({ secret })}>
            Confirm address
          </Button>
        </EmptyState>
      )}
    </Page>
  );
}

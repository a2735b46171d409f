import { useQuery } from '@tanstack/react-query';
import { Globe, Laptop } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Scope } from '../../common/mcp/scopes.ts';
import type { Me } from '../../common/operations/accounts.ts';
import type { AppRequest } from '../../common/operations/apps.ts';
import { EntryCard, SignInPage } from '../access/index.ts';
import { api, sessionQuery, useAction, useApi } from '../api/index.ts';
import { Button, Checkbox, ErrorCallout, ErrorState } from '../ui/index.ts';
import styles from './mcp.module.css';
import { destinationOf, SCOPE_TEXT } from './scope-text.ts';

/** The authorization request that the server put in the address. */
function requestInAddress(): string {
  const encoded = location.hash.slice(1);
  return /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(encoded) ? atob(encoded) : '';
}

export function ConsentPage(): ReactNode {
  const [request] = useState(requestInAddress);
  const { data: me, error, refetch } = useQuery(sessionQuery);
  const asked = useApi(api.apps.inspect, { request }, { enabled: Boolean(me), staleTime: Infinity });
  if (me === undefined) return error && <ErrorState error={error} onRetry={refetch} />;
  if (me === null) return <SignInPage />;
  if (asked.data) return <Consent me={me} request={request} asked={asked.data} />;
  return (
    asked.error && (
      <EntryCard
        title="This app cannot connect"
        description="It was given nothing. Start again from the app."
      >
        <ErrorCallout error={asked.error} />
      </EntryCard>
    )
  );
}

function Consent({ me, request, asked }: { me: Me; request: string; asked: AppRequest }): ReactElement {
  const [chosen, setChosen] = useState(asked.scopes);
  const answer = useAction(api.apps.answer, {
    invalidates: [],
    inlineError: true,
    onSuccess: ({ redirectTo }) => location.replace(redirectTo),
  });
  const isAllowing = Boolean(answer.variables?.scopes.length);

  // An app with a scheme of its own opens beside this page, which stays.
  if (answer.isSuccess) {
    const title = isAllowing ? `${asked.name} is allowed` : `${asked.name} was denied`;
    return <EntryCard title={title} description="Go back to the app. You can close this tab." />;
  }
  return (
    <EntryCard
      title={`Connect ${asked.name}?`}
      description={`It will act as ${me.email} in ${me.org.name}, and can do no more than you can.`}
      footer="You can disconnect it at any time in Settings, under MCP."
    >
      <ScopeChoice offered={asked.scopes} chosen={chosen} onChange={setChosen} />
      <Destination asked={asked} />
      {answer.error && <ErrorCallout error={answer.error} />}
      <div className={styles.answers}>
        <Button
          size="lg"
          loading={answer.isPending && !isAllowing}
          onClick={() => answer.mutate({ request, scopes: [] })}
        >
          Refuse
        </Button>
        <Button
          size="lg"
          variant="primary"
          disabled={chosen.length === 0}
          loading={answer.isPending && isAllowing}
          onClick={() => answer.mutate({ request, scopes: chosen })}
        >
          Allow
        </Button>
      </div>
    </EntryCard>
  );
}

interface ScopeChoiceProps {
  offered: Scope[];
  chosen: Scope[];
  onChange(chosen: Scope[]): void;
}

function ScopeChoice({ offered, chosen, onChange }: ScopeChoiceProps): ReactElement {
  return (
    <fieldset className={styles.scopes} aria-label="What it may do">
      {offered.map((scope) => (
        <Checkbox
          key={scope}
          checked={chosen.includes(scope)}
          onChange={(on) => onChange(on ? [...chosen, scope] : chosen.filter((other) => other !== scope))}
          label={
            <span className={styles.scope}>
              <strong>{SCOPE_TEXT[scope].title}</strong>
              {SCOPE_TEXT[scope].detail}
            </span>
          }
        />
      ))}
    </fieldset>
  );
}

function Destination({ asked: { returnsTo, isLocal } }: { asked: AppRequest }): ReactElement {
  const Icon = isLocal ? Laptop : Globe;
  return (
    <div className={styles.destination}>
      <Icon />
      <p>
        Access goes to {isLocal ? 'a program on this device, at' : 'the website'}{' '}
        <strong title={returnsTo}>{destinationOf(returnsTo)}</strong>. The app chose its own name, so allow it
        only if you have just asked it to connect.
      </p>
    </div>
  );
}

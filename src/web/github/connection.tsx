// Connecting GitHub: the button, and the code while a login waits.
import type { UseQueryResult } from '@tanstack/react-query';
import { ExternalLink, Plug } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { GitHubStatus } from '../../common/operations/github.ts';
import { api, invalidate, useAction, useApi } from '../api/index.ts';
import { Button, Callout, copyText, ErrorCallout, Muted, Spinner } from '../ui/index.ts';
import styles from './github.module.css';

/** Follows a login for as long as one waits. */
export function useGitHubStatus(): UseQueryResult<GitHubStatus> {
  const [isWaiting, setWaiting] = useState(false);
  const status = useApi(api.github.status, {}, { refetchInterval: isWaiting && 1000 });
  const waits = Boolean(status.data?.device);
  const connectedAt = status.data?.account?.connectedAt;
  useEffect(() => setWaiting(waits), [waits]);
  // Connecting may have chosen an address.
  useEffect(() => void (connectedAt && invalidate(api.github.identity)), [connectedAt]);
  return status;
}

export function ConnectGitHub({ status: { host, device, failure } }: { status: GitHubStatus }): ReactElement {
  const connect = useAction(api.github.connect, { inlineError: true });
  if (device) return <DeviceCode device={device} />;
  return (
    <div className={styles.stack}>
      {connect.error ? (
        <ErrorCallout error={connect.error} />
      ) : (
        failure && !connect.isPending && <Failure {...failure} />
      )}
      <div className={styles.invitation}>
        <p>
          Log in to {host} to import repositories and open pull requests with signed commits. The runs that
          you launch can then use your account too.
        </p>
        <Button variant="primary" icon={Plug} loading={connect.isPending} onClick={() => connect.mutate({})}>
          Connect GitHub
        </Button>
      </div>
    </div>
  );
}

export function Failure({ message, remedy }: NonNullable<GitHubStatus['failure']>): ReactElement {
  return (
    <Callout tone="danger" title={message}>
      {remedy}
    </Callout>
  );
}

function DeviceCode({
  device: { code, url },
}: {
  device: NonNullable<GitHubStatus['device']>;
}): ReactElement {
  const cancel = useAction(api.github.disconnect);
  return (
    <section className={styles.device} aria-label="Login code">
      <p>Enter this code on GitHub, and approve GitHub CLI.</p>
      <code className={styles.code}>{code}</code>
      <div className={styles.buttons}>
        <Button variant="primary" asChild>
          <a href={url} target="_blank" rel="noreferrer" onClick={() => copyText(code)}>
            <ExternalLink /> Copy code and open GitHub
          </a>
        </Button>
        <Button loading={cancel.isPending} onClick={() => cancel.mutate({})}>
          Cancel login
        </Button>
      </div>
      <Muted>
        <Spinner /> Waiting at {url.replace('https://', '')}
      </Muted>
    </section>
  );
}

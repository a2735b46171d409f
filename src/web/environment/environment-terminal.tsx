import { useSearch } from '@tanstack/react-router';
import { SquareTerminal } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { environmentTerminalPath } from '../../common/homes/sockets.ts';
import type { Environment } from '../../common/operations/environments.ts';
import { api, useAction } from '../api/index.ts';
import { NewShellButton, ShellTab, TerminalPane } from '../terminal/index.ts';
import { Button, EmptyState, ErrorState, Loaded, SkeletonRows, Spinner } from '../ui/index.ts';
import { useOpenTerminal } from './opening.ts';
import { SystemNote } from './system-note.tsx';
import { useEnvironment } from './use-environment.ts';

export function EnvironmentTerminal(): ReactElement {
  const query = useEnvironment();
  // What was true at the last visit may name shells that have ended since.
  if (!query.isFetchedAfterMount) return <SkeletonRows />;
  return (
    <Loaded query={query}>
      {(environment) => (
        <>
          <SystemNote environment={environment} />
          <Shells environment={environment} />
        </>
      )}
    </Loaded>
  );
}

function Shells({ environment }: { environment: Environment }): ReactElement {
  const search: { shell?: unknown } = useSearch({ strict: false });
  const { shells } = environment;
  const shown = shells.find((shell) => shell === search.shell) ?? shells[0];
  const arrivedEmpty = useRef(shown === undefined);
  if (shown === undefined) return <NoShell environment={environment} opens={arrivedEmpty} />;
  return (
    <TerminalPane
      key={shown}
      path={environmentTerminalPath(shown)}
      program="shell"
      claimsControl
      uploadImage={(options) => api.env.uploadImage({}, options)}
      tabs={<Tabs shells={shells} shown={shown} />}
    />
  );
}

function Tabs({ shells, shown }: { shells: number[]; shown: number }): ReactElement {
  const opening = useOpenTerminal();
  const closing = useAction(api.env.closeShell);
  return (
    <>
      {shells.map((shell) => (
        <ShellTab
          key={shell}
          shell={shell}
          search={{ shell }}
          isCurrent={shell === shown}
          isEnding={closing.isPending && closing.variables.shell === shell}
          onEnd={() => closing.mutate({ shell })}
        />
      ))}
      <NewShellButton loading={opening.isPending} onClick={() => opening.mutate({})} />
    </>
  );
}

/** Arriving opens a shell, once. One that the member has ended stays so. */
function NoShell({
  environment,
  opens,
}: {
  environment: Environment;
  opens: { current: boolean };
}): ReactElement {
  const { mutate, error, isPending } = useOpenTerminal({ inlineError: true });
  useEffect(() => {
    if (opens.current) mutate({});
    opens.current = false;
  }, [opens, mutate]);

  if (error) return <ErrorState error={error} onRetry={() => mutate({})} />;
  if (isPending || opens.current) {
    return (
      <EmptyState icon={SquareTerminal} title="Starting your environment" description={environment.detail}>
        <Spinner />
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={SquareTerminal}
      title={environment.state === 'running' ? 'No shell is open' : 'Your environment is stopped'}
      description="Install tools and sign in to agents here, once. Every run that you launch has the same home."
    >
      <Button variant="primary" onClick={() => mutate({})}>
        Open terminal
      </Button>
    </EmptyState>
  );
}

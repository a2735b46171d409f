import { Link } from '@tanstack/react-router';
import { Compass, Handshake, KeyRound, Play, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { LENDING } from '../../../common/agents/logins.ts';
import { PROFILE_NAMES, PROFILES, type ProfileName } from '../../../common/agents/profiles.ts';
import { environmentTerminalPath } from '../../../common/homes/sockets.ts';
import type { Readiness } from '../../../common/operations/agent-setup.ts';
import { api, useAction } from '../../api/index.ts';
import { TerminalPane } from '../../terminal/index.ts';
import { Button, EmptyState, Loaded, Page } from '../../ui/index.ts';
import { launchRun } from '../launch-dialog.tsx';
import styles from './agent-setup.module.css';
import { InstallStep } from './install-step.tsx';
import { lendLogin } from './lending.tsx';
import { Found, useReadiness } from './readiness.tsx';
import { StartReminder } from './start-reminder.tsx';
import { Step, Steps } from './steps.tsx';

const LOGIN_POLL_MS = 3000;

export function AgentSetupPage({ id }: { id: string }): ReactElement {
  const profile = PROFILE_NAMES.find((name) => name === id);
  const check = useReadiness();
  const again = (
    <Button icon={RefreshCw} loading={check.isFetching} onClick={() => check.refetch()}>
      Check again
    </Button>
  );
  return (
    <Page title={`Set up ${profile ? PROFILES[profile].label : 'an agent'}`} layout="narrow" actions={again}>
      <StartReminder />
      <Loaded query={check}>
        {({ items }) => {
          const known = items.filter((agent) => agent.profile === id);
          const readiness = known.find(({ name }) => name === id) ?? known[0];
          return profile && readiness ? <Setup profile={profile} readiness={readiness} /> : <NoSuchAgent />;
        }}
      </Loaded>
    </Page>
  );
}

interface SetupProps {
  profile: ProfileName;
  readiness: Readiness;
}

function Setup({ profile, readiness }: SetupProps): ReactElement {
  const { id, installed, loginFound } = readiness;
  return (
    <Steps label="Set-up">
      <InstallStep profile={profile} readiness={readiness} />
      <LoginStep profile={profile} readiness={readiness} />
      <Step title="Use it" isDone={false} description="Give it a task in any workspace.">
        {installed && (
          <div className={styles.row}>
            <Button
              variant={loginFound ? 'primary' : undefined}
              icon={Play}
              onClick={() => launchRun({ agentId: id })}
            >
              Launch a run
            </Button>
            {loginFound && LENDING[profile] && (
              <Button icon={Handshake} onClick={() => lendLogin(profile)}>
                Lend my login…
              </Button>
            )}
          </div>
        )}
      </Step>
    </Steps>
  );
}

function LoginStep({ profile, readiness }: SetupProps): ReactElement {
  const { login } = PROFILES[profile];
  const loginFound = readiness.loginFound === true;
  const opening = useAction(api.env.openShell, { invalidates: [] });
  const shell = opening.data?.shell;
  useReadiness({ refetchInterval: shell !== undefined && !loginFound && LOGIN_POLL_MS });
  const description = (
    <>
      Run <code>{login}</code> in your environment, once. An API key in a workspace's variables does too.
    </>
  );
  return (
    <Step title="Sign in" isDone={loginFound} description={description}>
      {(readiness.installed || loginFound) && (
        <div className={styles.row}>
          <Found isFound={loginFound} yes="Login found" no="No login found" />
        </div>
      )}
      {readiness.installed && shell === undefined && (
        <div className={styles.row}>
          <Button
            variant={loginFound ? undefined : 'primary'}
            icon={KeyRound}
            loading={opening.isPending}
            onClick={() => opening.mutate({ typed: login })}
          >
            {loginFound ? 'Sign in again' : 'Sign in'}
          </Button>
        </div>
      )}
      {shell !== undefined && (
        <div className={styles.terminal}>
          <TerminalPane
            path={environmentTerminalPath(shell)}
            program="shell"
            claimsControl
            uploadImage={(options) => api.env.uploadImage({}, options)}
            tabs={<span className={styles.prompt}>Press Enter to start</span>}
          />
        </div>
      )}
    </Step>
  );
}

function NoSuchAgent(): ReactElement {
  return (
    <EmptyState icon={Compass} title="There is no such agent" description="Or it is not shared with you.">
      <Button asChild>
        <Link to="/agents">Show the agents</Link>
      </Button>
    </EmptyState>
  );
}

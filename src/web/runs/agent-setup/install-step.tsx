import { Download } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { PROFILES, type ProfileName } from '../../../common/agents/profiles.ts';
import type { Installation, Readiness } from '../../../common/operations/agent-setup.ts';
import { api, invalidate, useAction, useApi } from '../../api/index.ts';
import { Button, Callout, Checkbox, ErrorCallout } from '../../ui/index.ts';
import styles from './agent-setup.module.css';
import { Found } from './readiness.tsx';
import { Step } from './steps.tsx';

const POLL_MS = 500;

export function InstallStep({
  profile,
  readiness,
}: {
  profile: ProfileName;
  readiness: Readiness;
}): ReactElement {
  const { label, adapter } = PROFILES[profile];
  const { installed, version, modes } = readiness;
  const [enhanced, setEnhanced] = useState(false);
  const installation = useInstallation(profile);
  const install = useAction(api.agents.install, {
    inlineError: true,
    invalidates: [api.agents.installation],
  });
  const hasAdapter = modes.includes('enhanced');
  const addsAdapter = enhanced && !hasAdapter;
  const isBusy = install.isPending || installation?.state === 'running';
  return (
    <Step
      title="Install"
      isDone={installed}
      description="It goes into your home, for every run that you launch, and is kept up to date."
    >
      {installed && (
        <div className={styles.row}>
          <Found isFound yes={version ? `Installed ${version}` : 'Installed'} no="" />
          {adapter && <Found isFound={hasAdapter} yes="Enhanced installed" no="No enhanced adapter" />}
        </div>
      )}
      {adapter && !hasAdapter && (
        <Checkbox
          label="With the adapter for enhanced mode, which shows a run as a conversation"
          checked={enhanced}
          onChange={setEnhanced}
        />
      )}
      {(!installed || addsAdapter || version) && (
        <div className={styles.row}>
          <Button
            variant={installed && !addsAdapter ? undefined : 'primary'}
            icon={Download}
            loading={isBusy}
            onClick={() => install.mutate({ profile, enhanced })}
          >
            {installed ? (addsAdapter ? 'Install the adapter' : 'Update now') : `Install ${label}`}
          </Button>
        </div>
      )}
      {install.error && <ErrorCallout error={install.error} />}
      {installation && <Outcome installation={installation} isOwn={install.isSuccess} />}
    </Step>
  );
}

function useInstallation(profile: ProfileName): Installation | undefined {
  const [isRunning, setRunning] = useState(false);
  const { data } = useApi(
    api.agents.installation,
    { profile },
    { staleTime: 0, refetchInterval: isRunning && POLL_MS },
  );
  const isRunningNow = data?.state === 'running';
  useEffect(() => {
    if (isRunning && !isRunningNow) void invalidate(api.agents.check);
    setRunning(isRunningNow);
  }, [isRunning, isRunningNow]);
  return data;
}

/** An earlier success is no news. */
function Outcome({ installation, isOwn }: { installation: Installation; isOwn: boolean }): ReactElement {
  const { state, output, problem, isUpdate } = installation;
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    if (output) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [output]);
  return (
    <>
      {(state === 'running' || (output && (problem || isOwn))) && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it
        <pre ref={box} className={styles.output} role="log" aria-label="Installer's output" tabIndex={0}>
          {output || 'Starting a sandbox…'}
        </pre>
      )}
      {problem && (
        <Callout
          tone={isUpdate ? 'warning' : 'danger'}
          title={isUpdate ? 'The last update failed. Runs use the version before.' : 'The install failed.'}
        >
          {problem}
        </Callout>
      )}
    </>
  );
}

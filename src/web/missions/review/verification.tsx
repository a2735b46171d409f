import { useQuery } from '@tanstack/react-query';
import { CircleDashed, ShieldCheck, ShieldX } from 'lucide-react';
import type { ReactElement, Ref } from 'react';
import type { Candidate, Mission } from '../../../common/operations/missions.ts';
import { api, keyOf } from '../../api/index.ts';
import { StateIcon, type StateView } from '../../runs/run-state.tsx';
import { Callout, Muted, useFollowing } from '../../ui/index.ts';
import { RunLink } from '../links.tsx';
import { shortCommit } from '../states.tsx';
import { Paths } from '../task-brief.tsx';
import styles from './review.module.css';

const POLL_MS = 1000;
const SHOWN_LENGTH = 60_000;

const VIEWS: Record<Candidate['verification']['state'], StateView> = {
  running: { label: 'Verifying', tone: 'accent', icon: CircleDashed },
  passed: { label: 'Verification passed', tone: 'success', icon: ShieldCheck },
  failed: { label: 'Verification failed', tone: 'danger', icon: ShieldX },
};

export function Verification({
  mission,
  candidate,
}: {
  mission: Mission;
  candidate: Candidate;
}): ReactElement {
  const { state, runId, command, exitCode, output, changedFiles } = candidate.verification;
  const live = useQuery({
    queryKey: keyOf(api.runs.logs, { id: runId }),
    queryFn: async ({ signal }) =>
      (await (await api.runs.logs({ id: runId }, { signal })).text()).slice(-SHOWN_LENGTH),
    enabled: state === 'running' && mission.workspace !== null,
    refetchInterval: POLL_MS,
  });
  const printed = (state === 'running' ? live.data : output)?.trimEnd();
  const silence = state === 'running' ? '' : '[It printed nothing.]';
  const following = useFollowing(printed);
  return (
    <section className={styles.card} aria-label="Verification">
      <header>
        <StateIcon {...VIEWS[state]} />
        <h3>{VIEWS[state].label}</h3>
        <Muted>
          on <code>{shortCommit(candidate.commit)}</code>
          {exitCode !== null && `, exit status ${exitCode}`}
        </Muted>
        {mission.workspace && <RunLink id={runId} />}
      </header>
      {changedFiles.length > 0 && (
        <Callout tone="warning" title="It changed tracked files">
          <Paths paths={changedFiles} />
        </Callout>
      )}
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it
        tabIndex={0}
        ref={following.ref as Ref<HTMLPreElement>}
        onScroll={following.onScroll}
        className={styles.output}
        role="log"
        aria-label="Verification output"
      >
        <b>$ {command}</b>
        {`\n${mission.workspace ? printed || silence : '[Its output is for those who may view the workspace.]'}`}
      </pre>
    </section>
  );
}

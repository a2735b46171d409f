import { Link } from '@tanstack/react-router';
import { Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Mission } from '../../common/operations/missions.ts';
import { formatDollars } from '../../common/runs/amounts.ts';
import { countOf } from '../../common/words.ts';
import { hrefOf } from '../shell/index.ts';
import { Button, Fact, FactList, Muted, RelativeTime } from '../ui/index.ts';
import { editSettings } from './editing/settings-dialog.tsx';
import styles from './missions.module.css';
import { MISSION_VIEWS, Progress, StateBadge } from './states.tsx';
import { useRights, useTarget } from './use-mission.ts';

/** The mission at a glance. */
export function Facts({ mission }: { mission: Mission }): ReactElement {
  const { document, workspace, agent, verify, approval } = mission;
  const target = useTarget(mission);
  // Only an approval for Aether's own runs fixes the target, and that needs both a workspace and an agent.
  const isOwnWork = approval !== null && mission.target !== null;
  const unseen = isOwnWork && <Muted>Not shared with you</Muted>;
  return (
    <div className={styles.parts}>
      <div className={styles.title}>
        <h2>{mission.name}</h2>
        <span role="status" aria-label="State">
          <StateBadge {...MISSION_VIEWS[mission.state]} />
        </span>
        <Progress mission={mission} />
        {useRights(mission).edit && (
          <Button icon={Settings} onClick={() => editSettings(mission)}>
            Settings
          </Button>
        )}
      </div>
      {mission.objective && (
        <p className={styles.note} title={mission.objective}>
          {mission.objective}
        </p>
      )}
      <FactList className={styles.facts}>
        {document && (
          <Fact label="Plan">
            <Link to={hrefOf({ type: 'document', id: document.id })}>{document.name}</Link>
          </Fact>
        )}
        <Fact label="Workspace">
          {workspace ? (
            <Link to={hrefOf({ type: 'workspace', id: workspace.id })}>{workspace.name}</Link>
          ) : (
            unseen
          )}
        </Fact>
        {workspace && (
          <Fact label="Target">
            <code>{target}</code>
          </Fact>
        )}
        <Fact label="Agent">{agent?.name ?? unseen}</Fact>
        <Fact label="Verify">{verify && <code title={verify}>{verify}</code>}</Fact>
        {approval && (
          <Fact label="Approved">
            {approval.by.name}{' '}
            <Muted>
              <RelativeTime at={approval.at} />
            </Muted>
          </Fact>
        )}
        {(isOwnWork || mission.objective || mission.cost > 0) && <Fact label="Cost">{costOf(mission)}</Fact>}
      </FactList>
    </div>
  );
}

function costOf({ cost, unmeteredRuns }: Mission): string {
  if (unmeteredRuns === 0) return formatDollars(cost);
  return cost === 0 ? 'Unmetered' : `${formatDollars(cost)}, and ${countOf(unmeteredRuns, 'unmetered run')}`;
}

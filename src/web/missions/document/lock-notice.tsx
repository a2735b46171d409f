import { Link } from '@tanstack/react-router';
import { Lock } from 'lucide-react';
import type { ReactElement } from 'react';
import type { MissionSummary } from '../../../common/operations/missions.ts';
import { hrefOf } from '../../shell/index.ts';
import { Button } from '../../ui/index.ts';
import { MISSION_VIEWS, StateBadge } from '../states.tsx';
import { halt } from '../steering.tsx';
import { useRights } from '../use-mission.ts';
import styles from './document.module.css';

export function LockNotice({ mission }: { mission: MissionSummary }): ReactElement {
  return (
    <section className={styles.lock} aria-label="Locked plan">
      <Lock />
      <p>This plan is locked while its mission is at work.</p>
      <StateBadge {...MISSION_VIEWS[mission.state]} />
      <Button size="sm" asChild>
        <Link to={hrefOf(mission)}>Open the mission</Link>
      </Button>
      {useRights(mission).revise && (
        <Button size="sm" onClick={() => halt(mission, 'revise')}>
          Revise
        </Button>
      )}
    </section>
  );
}

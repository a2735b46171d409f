import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';
import { FileBrowser } from '../files/index.ts';

export function RunFiles({ run }: { run: Run }): ReactElement {
  const isRunning = isLive(run.state) && run.state !== 'queued';
  const published = (
    <>
      {' '}
      Its work is on{' '}
      <Link to={`/workspaces/${run.workspace.id}` as string} search={{ view: 'files', branch: run.branch }}>
        its branch
      </Link>
      .
    </>
  );
  const absent = isLive(run.state) ? (
    'The run has not started yet.'
  ) : (
    <>The run has ended.{run.commit && published}</>
  );
  return (
    <FileBrowser
      where={{ runId: run.id }}
      label="Checkout"
      canWrite={isRunning && run.actions.includes('steer')}
      isRunning={isRunning}
      absent={!isRunning && absent}
    />
  );
}

import { useNavigate, useSearch } from '@tanstack/react-router';
import { Bot } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { terminalPath } from '../../common/runs/terminal-socket.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import { NewShellButton, ShellTab, TerminalPane, TerminalTab } from '../terminal/index.ts';
import { maySteer } from './permissions.ts';

interface Shells {
  /** Whether the member can have shells in this run now. */
  areOffered: boolean;
  open: number[];
  /** The one that the address names, as long as it is open. */
  shown: number | undefined;
}

/** The agent's terminal, or one of the shells beside it. */
export function RunTerminal({ run }: { run: Run }): ReactElement {
  const me = useMe();
  const shells = useShells(run);
  return (
    <TerminalPane
      key={shells.shown}
      path={terminalPath(run.id, shells.shown)}
      program="agent"
      claimsControl={shells.shown !== undefined || (run.owner.id === me.id && run.mode === 'interactive')}
      isPaused={run.paused}
      uploadImage={(options) => api.terminals.uploadImage({ id: run.id }, options)}
      tabs={<Tabs run={run} shells={shells} />}
    />
  );
}

function useShells(run: Run): Shells {
  const search: { shell?: unknown } = useSearch({ strict: false });
  const isAtWork = (run.state === 'running' || run.state === 'needs-attention') && !run.ending;
  const areOffered = isAtWork && maySteer(run);
  const listed = useApi(
    api.terminals.listShells,
    { id: run.id },
    { watch: run.id, enabled: areOffered },
  ).data;
  const open = areOffered ? (listed?.items.map(({ shell }) => shell) ?? []) : [];
  return { areOffered, open, shown: open.find((shell) => shell === search.shell) };
}

function Tabs({ run, shells }: { run: Run; shells: Shells }): ReactElement {
  const navigate = useNavigate();
  const { view }: { view?: string } = useSearch({ strict: false });
  const opening = useAction(api.terminals.openShell, {
    onSuccess: ({ shell }) => navigate({ to: '.', search: { view, shell }, replace: true }),
  });
  const closing = useAction(api.terminals.closeShell);
  return (
    <>
      <TerminalTab label="Agent" icon={Bot} search={{ view }} isCurrent={shells.shown === undefined} />
      {shells.open.map((shell) => (
        <ShellTab
          key={shell}
          shell={shell}
          search={{ view, shell }}
          isCurrent={shells.shown === shell}
          isEnding={closing.isPending && closing.variables.shell === shell}
          onEnd={() => closing.mutate({ id: run.id, shell })}
        />
      ))}
      {shells.areOffered && !run.paused && (
        <NewShellButton loading={opening.isPending} onClick={() => opening.mutate({ id: run.id })} />
      )}
    </>
  );
}

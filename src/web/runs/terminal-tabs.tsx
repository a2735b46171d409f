import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { Bot, Plus, SquareTerminal, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, IconButton } from '../ui/index.ts';
import { maySteer } from './permissions.ts';
import styles from './run-terminal.module.css';

export interface Shells {
  /** Whether the member can have shells in this run now. */
  areOffered: boolean;
  open: number[];
  /** The one that the address names, as long as it is open. */
  shown: number | undefined;
}

export function useShells(run: Run): Shells {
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

export function TerminalTabs({ run, shells }: { run: Run; shells: Shells }): ReactElement {
  const navigate = useNavigate();
  const { view }: { view?: string } = useSearch({ strict: false });
  const opening = useAction(api.terminals.openShell, {
    onSuccess: ({ shell }) => navigate({ to: '.', search: { view, shell }, replace: true }),
  });
  const closing = useAction(api.terminals.closeShell);
  return (
    <nav className={styles.tabs} aria-label="Terminals">
      <span className={styles.tab} data-current={shells.shown === undefined}>
        <Link to="." search={{ view }} activeOptions={{ exact: true }} replace>
          <Bot size={14} />
          Agent
        </Link>
      </span>
      {shells.open.map((shell) => (
        <span key={shell} className={styles.tab} data-current={shells.shown === shell}>
          <Link to="." search={{ view, shell }} replace>
            <SquareTerminal size={14} />
            Shell {shell}
          </Link>
          <IconButton
            size="sm"
            icon={X}
            label={`End shell ${shell}`}
            loading={closing.isPending && closing.variables.shell === shell}
            onClick={() => closing.mutate({ id: run.id, shell })}
          />
        </span>
      ))}
      {shells.areOffered && !run.paused && (
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          loading={opening.isPending}
          onClick={() => opening.mutate({ id: run.id })}
        >
          New shell
        </Button>
      )}
    </nav>
  );
}

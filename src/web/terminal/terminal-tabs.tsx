import { Link } from '@tanstack/react-router';
import { type LucideIcon, Plus, SquareTerminal, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button, IconButton } from '../ui/index.ts';
import styles from './terminal.module.css';

interface TabProps {
  label: string;
  icon: LucideIcon;
  /** The query of its address, on the present page. */
  search: Record<string, unknown>;
  isCurrent: boolean;
  children?: ReactNode;
}

export function TerminalTab({ label, icon: Icon, search, isCurrent, children }: TabProps): ReactElement {
  return (
    <span className={styles.tab} data-current={isCurrent}>
      <Link to="." search={search} activeOptions={{ exact: true }} replace>
        <Icon size={14} />
        {label}
      </Link>
      {children}
    </span>
  );
}

interface ShellTabProps extends Pick<TabProps, 'search' | 'isCurrent'> {
  shell: number;
  isEnding: boolean;
  onEnd(): void;
}

export function ShellTab({ shell, isEnding, onEnd, ...tab }: ShellTabProps): ReactElement {
  return (
    <TerminalTab label={`Shell ${shell}`} icon={SquareTerminal} {...tab}>
      <IconButton size="sm" icon={X} label={`End shell ${shell}`} loading={isEnding} onClick={onEnd} />
    </TerminalTab>
  );
}

export function NewShellButton(props: { loading: boolean; onClick(): void }): ReactElement {
  return (
    <Button variant="ghost" size="sm" icon={Plus} {...props}>
      New shell
    </Button>
  );
}

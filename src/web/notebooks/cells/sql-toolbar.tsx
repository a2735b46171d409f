import { Braces, ChevronDown, Database, FileCode, Lock, Play, Plus, Square, Table2 } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import {
  CELL_NAME_PATTERN,
  DEFAULT_ROW_LIMIT,
  MAX_CELL_NAME_LENGTH,
} from '../../../common/notebooks/limits.ts';
import { takenNames } from '../../../common/notebooks/names.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import { sqlNameOf } from '../../../common/sql/names.ts';
import { countOf } from '../../../common/words.ts';
import { useMe } from '../../api/index.ts';
import { openConnectorDialog } from '../../queries/index.ts';
import {
  Button,
  cx,
  IconButton,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  Spinner,
  Tooltip,
  toast,
  useStore,
} from '../../ui/index.ts';
import { mayRunCell, mayUse, useSession } from '../session.ts';
import styles from './cell.module.css';
import { CellMenu } from './cell-menu.tsx';
import { showSentSql } from './sent-sql.tsx';

const ROW_LIMITS = [100, 1000, 10_000, DEFAULT_ROW_LIMIT, 1_000_000, null];
const BUILT_IN = 'Files and cells';

interface SqlToolbarProps {
  cell: Cell;
  output: CellOutput | undefined;
  isBusy: boolean;
}

export function SqlToolbar({ cell, output, isBusy }: SqlToolbarProps): ReactElement {
  const { mayEdit, mayRun } = useSession();
  const result = output?.result;
  return (
    <div className={styles.toolbar}>
      {mayRun && <RunButton cell={cell} isBusy={isBusy} />}
      {cell.kind === 'sql' ? (
        <ConnectorPicker cell={cell} />
      ) : (
        <span className={styles.origin}>
          <Braces size={14} />
          <span>JavaScript</span>
        </span>
      )}
      {mayEdit ? <NameField cell={cell} /> : <span className={styles.name}>{cell.name}</span>}
      {isBusy && <Progress output={output} />}
      {mayEdit && !isBusy && <RunSelection cell={cell} />}
      <div className={cx(styles.tools, styles.onHover)}>
        {result?.sql && Object.keys(result.params).length > 0 && (
          <IconButton
            size="sm"
            icon={FileCode}
            label="Show the SQL that was sent"
            onClick={() => showSentSql(result)}
          />
        )}
        {mayEdit && !isBusy && <LimitPicker cell={cell} />}
        {mayEdit && <CellMenu cell={cell} />}
      </div>
    </div>
  );
}

function RunButton({ cell, isBusy }: { cell: Cell; isBusy: boolean }): ReactElement {
  const session = useSession();
  const { runs } = session;
  if (isBusy)
    return (
      <IconButton
        size="sm"
        icon={Square}
        label="Stop"
        className={styles.run}
        onClick={() => runs.cancel([cell.id])}
      />
    );
  if (mayUse(session, cell.connectorId)) {
    return (
      <IconButton
        size="sm"
        icon={Play}
        label="Run"
        shortcut="Mod+Enter"
        className={styles.run}
        onClick={() => runs.run([cell.id])}
      />
    );
  }
  const reason = 'You may not use this cell’s connector. Ask its owner to share it.';
  return (
    <Tooltip label={reason}>
      <span role="img" aria-label={reason} className={styles.locked}>
        <Lock size={13} />
      </span>
    </Tooltip>
  );
}

function RunSelection({ cell }: { cell: Cell }): ReactElement | null {
  const session = useSession();
  const selection = useStore(session.commands.selection);
  if (selection?.cellId !== cell.id || !mayRunCell(session, cell)) return null;
  return (
    <Tooltip label="Run only the selected code" shortcut="Mod+Shift+Enter">
      <Button
        size="sm"
        variant="ghost"
        icon={Play}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => session.runs.run([cell.id], selection)}
      >
        Run selection
      </Button>
    </Tooltip>
  );
}

function Progress({ output }: { output: CellOutput | undefined }): ReactElement {
  const me = useMe();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = output?.state === 'running' ? Math.floor((now - Date.parse(output.since)) / 1000) : 0;
  const by = output?.state === 'running' && output.runBy.id !== me.id ? ` for ${output.runBy.name}` : '';
  return (
    <span className={styles.progress}>
      <Spinner />
      <span role="status">{output?.state === 'queued' ? 'Queued' : `Running${by}`}</span>
      {seconds > 0 && <span>{seconds} s</span>}
    </span>
  );
}

function ConnectorPicker({ cell }: { cell: Cell }): ReactElement {
  const { connectors, commands, mayEdit } = useSession();
  const choose = (connectorId: string | null): void => commands.update(cell.id, { connectorId });
  const name =
    connectors?.find(({ id }) => id === cell.connectorId)?.name ?? (connectors ? 'Private connector' : '…');
  const [Icon, label] = cell.connectorId === null ? [Table2, BUILT_IN] : [Database, name];
  if (!mayEdit) {
    return (
      <span className={styles.origin}>
        <Icon size={14} />
        <span>{label}</span>
      </span>
    );
  }
  const trigger = (
    <Button
      size="sm"
      variant="ghost"
      icon={Icon}
      className={styles.picker}
      aria-label={`Data source: ${label}`}
    >
      <span>{label}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      <MenuItem icon={Table2} checked={cell.connectorId === null} onSelect={() => choose(null)}>
        {BUILT_IN} (DuckDB)
      </MenuItem>
      {connectors
        ?.filter(({ actions }) => actions.includes('use'))
        .map(({ id, name }) => (
          <MenuItem key={id} icon={Database} checked={id === cell.connectorId} onSelect={() => choose(id)}>
            {name}
          </MenuItem>
        ))}
      <MenuSeparator />
      <MenuItem icon={Plus} onSelect={() => openConnectorDialog({ onSaved: ({ id }) => choose(id) })}>
        New connector…
      </MenuItem>
    </Menu>
  );
}

/** The name is shared only once it is finished: each step on the way would make the cell's readers stale. */
function NameField({ cell }: { cell: Cell }): ReactElement {
  const { doc, commands } = useSession();
  const [draft, setDraft] = useState<string>();
  function finish(): void {
    if (draft === undefined) return;
    setDraft(undefined);
    const name = draft.trim() === '' ? null : sqlNameOf(draft);
    if (name !== null && takenNames(doc, cell.id).has(name))
      toast(`Another cell is named ${name}`, { tone: 'danger' });
    else if (name === null || (CELL_NAME_PATTERN.test(name) && name.length <= MAX_CELL_NAME_LENGTH))
      commands.update(cell.id, { name });
    else toast('Use a shorter name, of letters, digits and underscores', { tone: 'danger' });
  }
  return (
    <input
      aria-label="Name of the result"
      title="Other cells can query a named result as a table"
      placeholder="Add a name"
      className={cx(styles.name, !cell.name && styles.onHover)}
      spellCheck={false}
      maxLength={MAX_CELL_NAME_LENGTH}
      value={draft ?? cell.name ?? ''}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={finish}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        commands.focus(cell.id, 'edit');
      }}
    />
  );
}

function LimitPicker({ cell }: { cell: Cell }): ReactElement {
  const { commands } = useSession();
  const trigger = (
    <Button size="sm" variant="ghost" className={styles.picker}>
      {cell.rowLimit === null ? 'No limit' : `Limit ${cell.rowLimit.toLocaleString('en')}`}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuLabel>Keep at most</MenuLabel>
      {ROW_LIMITS.map((rowLimit) => (
        <MenuItem
          key={rowLimit}
          checked={rowLimit === cell.rowLimit}
          onSelect={() => commands.update(cell.id, { rowLimit })}
        >
          {rowLimit === null ? 'All rows' : countOf(rowLimit, 'row')}
        </MenuItem>
      ))}
    </Menu>
  );
}

import { Copy, Plus, ScrollText, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { PastQuery } from '../../../common/operations/query-history.ts';
import { countOf } from '../../../common/words.ts';
import { api, useAction, usePagedApi } from '../../api/index.ts';
import { AddToDashboard } from '../../dashboards/add-button.tsx';
import styles from '../../history/history.module.css';
import { durationOf } from '../../queries/index.ts';
import { SidePanel } from '../../shell/index.ts';
import {
  askToConfirm,
  Badge,
  Button,
  copyText,
  EmptyState,
  IconButton,
  Loaded,
  LoadMore,
  RelativeTime,
  SearchInput,
  useDebounced,
} from '../../ui/index.ts';
import { additionOfQuery } from '../additions.ts';
import { useSession } from '../session.ts';

const SHOWN_LENGTH = 1000;

export function QueriesPanel(): ReactElement {
  const { id } = useSession();
  const [text, setText] = useState('');
  const search = useDebounced(text.trim());
  const queries = usePagedApi(api.history.list, { search }, { watch: id, keepPrevious: true, staleTime: 0 });
  const empty = (
    <EmptyState
      icon={ScrollText}
      title={search ? `Nothing matches “${search}”` : 'No queries yet'}
      description="The queries that you run, in any notebook or from a terminal, are listed here for you alone."
    />
  );
  return (
    <SidePanel title="Your past queries">
      <div className={styles.changes}>
        <SearchInput
          label="Search your queries"
          maxLength={200}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Loaded query={queries}>
          {(all) => (all.length === 0 ? empty : all.map((query) => <Entry key={query.id} query={query} />))}
        </Loaded>
        <LoadMore query={queries} />
        {!search && Boolean(queries.data?.length) && <ForgetAll />}
      </div>
    </SidePanel>
  );
}

function ForgetAll(): ReactElement {
  const clear = useAction(api.history.clear);
  async function ask(): Promise<void> {
    const question = {
      title: 'Forget all your past queries?',
      description: 'This cannot be undone. Cells and the audit log keep theirs.',
      confirmLabel: 'Forget all',
    };
    if (await askToConfirm(question)) clear.mutate({});
  }
  return (
    <Button variant="ghost" icon={Trash2} loading={clear.isPending} onClick={ask}>
      Forget all…
    </Button>
  );
}

function Entry({ query }: { query: PastQuery }): ReactElement {
  const session = useSession();
  const { mayEdit, commands } = session;
  const { id, sql, connector, state, rowCount } = query;
  const remove = useAction(api.history.delete);
  const insert = (): unknown => commands.append({ source: sql, connectorId: connector?.id ?? null });
  return (
    <article className={styles.card}>
      <header className={styles.row}>
        <strong>{connector?.name ?? 'Files and cells'}</strong>
        {state === 'failed' && <Badge tone="danger">Failed</Badge>}
        {state === 'cancelled' && <Badge>Stopped</Badge>}
        {!query.isWhole && <Badge tone="warning">Only its start was kept</Badge>}
        <span className={styles.spacer} />
        {mayEdit && query.isWhole && (
          <IconButton size="sm" icon={Plus} label="Insert as a cell" onClick={insert} />
        )}
        {query.isWhole && rowCount !== null && (
          <AddToDashboard addition={() => additionOfQuery(session, query)} />
        )}
        <IconButton size="sm" icon={Copy} label="Copy the SQL" onClick={() => copyText(sql)} />
        <IconButton size="sm" icon={Trash2} label="Forget this query" onClick={() => remove.mutate({ id })} />
      </header>
      <pre className={styles.sql}>{sql.slice(0, SHOWN_LENGTH)}</pre>
      {query.error && <p className={styles.error}>{query.error}</p>}
      <p>
        <RelativeTime at={query.at} /> · {rowCount !== null && `${countOf(rowCount, 'row')} · `}
        {durationOf(query.durationMs)}
      </p>
    </article>
  );
}

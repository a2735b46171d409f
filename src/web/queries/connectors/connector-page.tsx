import { useNavigate } from '@tanstack/react-router';
import { NotebookText, Pencil, PlugZap, RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Connector, SchemaTable } from '../../../common/operations/connectors.ts';
import { KINDS } from '../../../common/sql/connector-kinds.ts';
import { countOf } from '../../../common/words.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { hrefOf, ResourcePage } from '../../shell/index.ts';
import {
  Button,
  Callout,
  ErrorCallout,
  Fact,
  FactList,
  IconButton,
  Loaded,
  SearchInput,
  Section,
} from '../../ui/index.ts';
import { WarehouseNote } from '../../warehouses/index.ts';
import { SchemaTree } from '../schema-tree.tsx';
import { selectAllFrom } from '../starter-sql.ts';
import { useSchema } from '../use-schema.ts';
import { Connected, openConnectorDialog, TLS_NAMES } from './connector-dialog.tsx';
import styles from './connectors.module.css';

export function ConnectorPage({ id }: { id: string }): ReactElement {
  return (
    <ResourcePage id={id} layout="narrow">
      <ConnectorBody id={id} />
    </ResourcePage>
  );
}

function ConnectorBody({ id }: { id: string }): ReactElement {
  const query = useApi(api.connectors.get, { id }, { watch: id });
  return (
    <Loaded query={query}>
      {(connector) => (
        <>
          {connector.kind === 'clickhouse' && <WarehouseNote connectorId={id} />}
          <ConnectionSection connector={connector} />
          {connector.actions.includes('use') ? (
            <TablesSection connector={connector} />
          ) : (
            <Callout title="You can see this connector, but not query it.">
              Ask {connector.owner.name} to let you use it.
            </Callout>
          )}
        </>
      )}
    </Loaded>
  );
}

function ConnectionSection({ connector }: { connector: Connector }): ReactElement {
  const test = useAction(() => api.connectors.test({ id: connector.id }), { inlineError: true });
  const facts = {
    Server: `${connector.host}:${connector.port}`,
    Database: connector.database,
    User: connector.user,
    TLS: TLS_NAMES[connector.tls],
    Writes: connector.readOnly ? 'Refused' : 'As the database user may',
    'Time limit': countOf(connector.timeoutSeconds, 'second'),
  };
  const actions = (
    <div className={styles.buttons}>
      {connector.actions.includes('use') && (
        <Button icon={PlugZap} loading={test.isPending} onClick={() => test.mutate()}>
          Test
        </Button>
      )}
      {connector.actions.includes('edit') && (
        <Button icon={Pencil} onClick={() => openConnectorDialog({ connector, onSaved: test.reset })}>
          Edit
        </Button>
      )}
    </div>
  );
  return (
    <Section title={`${KINDS[connector.kind].label} connection`} actions={actions}>
      <FactList className={styles.facts}>
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([term, value]) => (
            <Fact key={term} label={term}>
              {value}
            </Fact>
          ))}
      </FactList>
      {test.data && <Connected {...test.data} />}
      {test.error && <ErrorCallout error={test.error} />}
    </Section>
  );
}

function TablesSection({ connector }: { connector: Connector }): ReactElement {
  const [search, setSearch] = useState('');
  const { schema, refresh } = useSchema(connector.id);
  const navigate = useNavigate();
  const explore = useAction(
    async (table: SchemaTable) => {
      const cells = [{ source: selectAllFrom(table, connector.kind), connectorId: connector.id }];
      return api.notebooks.create({ name: table.name, cells });
    },
    { onSuccess: (notebook) => navigate({ to: hrefOf(notebook) }) },
  );
  const actions = (
    <div className={styles.buttons}>
      <SearchInput
        label="Find a table or column"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <IconButton
        icon={RefreshCw}
        label="Refresh"
        loading={refresh.isPending}
        onClick={() => refresh.mutate()}
      />
    </div>
  );
  const exploreButton = (table: SchemaTable): ReactElement => (
    <Button size="sm" variant="ghost" icon={NotebookText} onClick={() => explore.mutate(table)}>
      Query
    </Button>
  );
  return (
    <Section title="Tables" actions={actions}>
      <Loaded query={schema}>
        {(data) => <SchemaTree schema={data} search={search} actions={exploreButton} />}
      </Loaded>
    </Section>
  );
}

import { Link } from '@tanstack/react-router';
import { Database, Ellipsis, KeyRound, Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Service, Warehouse } from '../../common/operations/warehouses.ts';
import { api, useAction } from '../api/index.ts';
import {
  askToConfirm,
  Button,
  type Column,
  IconButton,
  Item,
  Menu,
  MenuItem,
  Muted,
  Switch,
  Table,
} from '../ui/index.ts';
import { openNewService } from './dialogs.tsx';
import { ServiceChoice } from './service-choice.tsx';
import styles from './warehouses.module.css';

const HIDDEN = 'A connector that you cannot see';

export function Services({ warehouse }: { warehouse: Warehouse }): ReactElement {
  const { id, services, allowProvisionerQueries } = warehouse;
  const update = useAction(api.warehouses.update);
  const provisions = allowProvisionerQueries ? 'Provisions, and runs queries' : 'Provisions';
  const columns: Column<Service>[] = [
    {
      header: 'Connector',
      cell: ({ id, name }) => (
        <Item
          leading={<Database />}
          title={
            name ? (
              <Link to="/connectors/$id" params={{ id }}>
                {name}
              </Link>
            ) : (
              HIDDEN
            )
          }
        />
      ),
    },
    { header: 'Job', cell: ({ isProvisioner }) => (isProvisioner ? provisions : 'Runs queries') },
  ];
  return (
    <div className={styles.panel}>
      <div className={styles.toolbar}>
        <Muted>Share a connector to let members use it.</Muted>
        <Button icon={Plus} onClick={() => openNewService(warehouse)}>
          Add a service
        </Button>
      </div>
      <Table
        label="Services"
        rows={services}
        columns={columns}
        actions={(service) => !service.isProvisioner && <Actions id={id} service={service} />}
      />
      <Switch
        label="Let the provisioner run queries too, as each member’s own user"
        checked={allowProvisionerQueries}
        onChange={(allows) => update.mutate({ id, allowProvisionerQueries: allows })}
      />
      <ServiceChoice warehouse={warehouse} />
    </div>
  );
}

function Actions({ id, service }: { id: string; service: Service }): ReactElement {
  const update = useAction(api.warehouses.update);
  const remove = useAction(api.warehouses.removeService);
  const name = service.name ?? HIDDEN;

  async function askAndRemove(): Promise<void> {
    const description =
      'It loses its saved user and password. Once it has them again, all who may use it run as that user.';
    if (await askToConfirm({ title: `Take “${name}” out?`, description, confirmLabel: 'Take out' }))
      remove.mutate({ id, connectorId: service.id });
  }

  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
      <MenuItem icon={KeyRound} onSelect={() => update.mutate({ id, provisionerId: service.id })}>
        Make it the provisioner
      </MenuItem>
      <MenuItem icon={X} danger onSelect={askAndRemove}>
        Take out
      </MenuItem>
    </Menu>
  );
}

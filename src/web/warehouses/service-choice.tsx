import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Callout, Choice } from '../ui/index.ts';
import styles from './warehouses.module.css';

/** Offered only to a member who may use several services. */
export function ServiceChoice({ warehouse }: { warehouse: Warehouse }): ReactNode {
  const { id, services, serviceId } = warehouse;
  const choose = useAction(api.warehouses.chooseService, {
    invalidates: [api.warehouses.list, api.connectors.schema],
  });
  const usable = services.filter(({ isUsable }) => isUsable);
  if (usable.length < 2) return null;
  return (
    <Choice
      label="Run my queries on"
      className={styles.choice}
      hint="Also when a notebook or dashboard names another."
      error={serviceId ? undefined : 'Your queries do not run until you choose.'}
      options={usable.map((service) => [service.id, service.name ?? ''])}
      otherwise="Choose a service"
      value={serviceId ?? ''}
      onChange={(connectorId) => choose.mutate({ id, connectorId })}
    />
  );
}

/** For a connector's page: says so if its saved user is not the one that queries run as. */
export function WarehouseNote({ connectorId }: { connectorId: string }): ReactElement | null {
  const { data } = useApi(api.warehouses.list, {}, { watch: connectorId });
  const warehouse = data?.items.find(({ services }) => services.some(({ id }) => id === connectorId));
  if (!warehouse) return null;
  return (
    <div className={styles.note}>
      <Callout title="Each member is their own ClickHouse user here">
        This connector is in the warehouse{' '}
        <Link to="/settings/$id" params={{ id: 'warehouses' }} search={{ warehouse: warehouse.id }}>
          {warehouse.name}
        </Link>
        . You read the tables that you are granted, and your results are yours alone until you pin them.
      </Callout>
      <ServiceChoice warehouse={warehouse} />
    </div>
  );
}

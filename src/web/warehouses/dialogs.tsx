import { type ReactElement, useState } from 'react';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import { api, invalidate, useAction, useApi } from '../api/index.ts';
import {
  Checkbox,
  Choice,
  Field,
  FormDialog,
  Input,
  NameDialog,
  namedOptions,
  openDialog,
} from '../ui/index.ts';

export function openNewWarehouse(onMade: (warehouse: Warehouse) => void): void {
  openDialog((close) => <NewWarehouse onMade={onMade} onClose={close} />);
}

export function openNewService({ id }: Warehouse): void {
  openDialog((close) => <NewService id={id} onClose={close} />);
}

export function openRenaming({ id, name }: Warehouse): void {
  const save = (next: string): Promise<void> =>
    api.warehouses.update({ id, name: next }).then(() => invalidate(api.warehouses.list));
  openDialog((close) => (
    <NameDialog title="Rename warehouse" submitLabel="Rename" initial={name} save={save} onClose={close} />
  ));
}

export function openDeletion(warehouse: Warehouse): void {
  openDialog((close) => <Deletion warehouse={warehouse} onClose={close} />);
}

interface ConnectorFieldProps {
  label: string;
  hint: string;
  value: string;
  onChange(id: string): void;
}

/** Offers the ClickHouse connectors that the admin may edit, and that are in no warehouse. */
function ConnectorField({ label, hint, value, onChange }: ConnectorFieldProps): ReactElement {
  const connectors = useApi(api.connectors.list, { limit: 500 }).data?.items;
  const taken = useApi(api.warehouses.list, {}).data?.items.flatMap(({ services }) => services) ?? [];
  const free = connectors?.filter(
    ({ id, kind, actions }) =>
      kind === 'clickhouse' && actions.includes('edit') && !taken.some((each) => each.id === id),
  );
  const none = 'No ClickHouse connector of yours is free. Add one under Connectors first.';
  return (
    <Choice
      label={label}
      hint={free?.length === 0 ? none : hint}
      options={[['', 'Choose a connector'], ...namedOptions(free)]}
      value={value}
      onChange={onChange}
    />
  );
}

function NewWarehouse({ onMade, onClose }: { onMade(made: Warehouse): void; onClose(): void }): ReactElement {
  const [name, setName] = useState('');
  const [provisionerId, setProvisionerId] = useState('');
  const create = useAction(api.warehouses.create, {
    inlineError: true,
    onSuccess(made) {
      onClose();
      onMade(made);
    },
  });
  return (
    <FormDialog
      title="New warehouse"
      submitLabel="Create"
      onSubmit={() => create.mutate({ name, provisionerId })}
      disabled={!name.trim() || !provisionerId}
      pending={create.isPending}
      error={create.error}
      onClose={onClose}
    >
      <Field label="Name">
        <Input value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
      </Field>
      <ConnectorField
        label="Provisioner"
        hint="Its user creates users and roles, and grants SELECT. From now on no query runs as that user."
        value={provisionerId}
        onChange={setProvisionerId}
      />
    </FormDialog>
  );
}

function NewService({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const [connectorId, setConnectorId] = useState('');
  const add = useAction(api.warehouses.addService, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Add a service"
      submitLabel="Add"
      onSubmit={() => add.mutate({ id, connectorId })}
      disabled={!connectorId}
      pending={add.isPending}
      error={add.error}
      onClose={onClose}
    >
      <ConnectorField
        label="Connector"
        hint="From now on each member is their own user on it, and reads only what they are granted here."
        value={connectorId}
        onChange={setConnectorId}
      />
    </FormDialog>
  );
}

function Deletion({
  warehouse: { id, name },
  onClose,
}: {
  warehouse: Warehouse;
  onClose(): void;
}): ReactElement {
  const [force, setForce] = useState(false);
  const remove = useAction(api.warehouses.delete, {
    inlineError: true,
    invalidates: [api.warehouses.list, api.connectors.list],
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={`Delete “${name}”?`}
      submitLabel="Delete"
      danger
      onSubmit={() => remove.mutate({ id, force })}
      pending={remove.isPending}
      error={remove.error}
      onClose={onClose}
    >
      <p>
        Its grants are deleted, and its users and roles are dropped from ClickHouse. Its connectors stay, but
        lose their saved users and passwords. This cannot be undone.
      </p>
      {(remove.error || force) && (
        <Checkbox
          label="Delete it even if its users stay in ClickHouse"
          checked={force}
          onChange={setForce}
        />
      )}
    </FormDialog>
  );
}

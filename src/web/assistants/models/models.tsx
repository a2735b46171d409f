import { Cpu, Ellipsis, Pencil, Plus, Star, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Model } from '../../../common/operations/models.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import {
  askToConfirm,
  Badge,
  Button,
  type Column,
  EmptyState,
  IconButton,
  Item,
  Loaded,
  Menu,
  MenuItem,
  Muted,
  openDialog,
  Section,
  Table,
} from '../../ui/index.ts';
import { ModelDialog } from './model-dialog.tsx';

const COLUMNS: Column<Model>[] = [
  {
    header: 'Name',
    cell: ({ name, model, baseUrl, isDefault }) => (
      <Item
        leading={<Cpu />}
        title={name}
        description={baseUrl ? `${model} at ${new URL(baseUrl).host}` : model}
        trailing={isDefault && <Badge tone="accent">Default</Badge>}
      />
    ),
  },
  {
    header: 'Context',
    width: 100,
    secondary: true,
    cell: ({ contextTokens }) => <Muted>{contextTokens.toLocaleString('en-US')}</Muted>,
  },
  {
    header: 'Per million tokens',
    width: 170,
    secondary: true,
    cell: ({ inputPrice, outputPrice }) => (
      <Muted>{inputPrice || outputPrice ? `$${inputPrice} in, $${outputPrice} out` : 'No prices'}</Muted>
    ),
  },
];

function openModel(saved?: Model): void {
  openDialog((close) => <ModelDialog saved={saved} onClose={close} />);
}

export function Models(): ReactElement {
  const models = useApi(api.models.list, {});
  const add = models.data?.enabled && (
    <Button variant="primary" icon={Plus} onClick={() => openModel()}>
      Add model
    </Button>
  );
  return (
    <Section
      title="Models"
      description="Everything that an assistant reads, query results included, is sent to its model’s provider."
      actions={add}
    >
      <Loaded query={models}>
        {({ items, enabled }) =>
          items.length > 0 ? (
            <Table
              label="Models"
              rows={items}
              columns={COLUMNS}
              actions={(model) => <Actions model={model} />}
            />
          ) : (
            <EmptyState
              icon={Cpu}
              title={enabled ? 'No models yet' : 'Assistants are turned off'}
              description={
                enabled
                  ? 'Add one, and everyone in the org gets the Analyst and the Planner.'
                  : 'Whoever runs this server can unset `AETHER_AGENT`.'
              }
            />
          )
        }
      </Loaded>
    </Section>
  );
}

function Actions({ model }: { model: Model }): ReactElement {
  const { id, name, isDefault } = model;
  const update = useAction(api.models.update);
  const remove = useAction(api.models.delete);
  async function askAndRemove(): Promise<void> {
    const description =
      'Its key is forgotten. Its chats and assistants go on with the default model, if one is left.';
    if (await askToConfirm({ title: `Remove “${name}”?`, description, confirmLabel: 'Remove' }))
      remove.mutate({ id });
  }
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="Actions" aria-label={`Actions for ${name}`} />}>
      <MenuItem icon={Pencil} onSelect={() => openModel(model)}>
        Edit or test
      </MenuItem>
      {!isDefault && (
        <MenuItem icon={Star} onSelect={() => update.mutate({ id, isDefault: true })}>
          Make default
        </MenuItem>
      )}
      <MenuItem icon={Trash2} danger onSelect={askAndRemove}>
        Remove
      </MenuItem>
    </Menu>
  );
}

import { Link, useNavigate } from '@tanstack/react-router';
import { MessageSquarePlus, Plus, Sparkles } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { AssistantSummary } from '../../common/operations/assistants.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import {
  Badge,
  Button,
  Choice,
  type Column,
  Field,
  FormDialog,
  IconButton,
  Input,
  Item,
  Loaded,
  Muted,
  namedOptions,
  openDialog,
  Section,
  Table,
} from '../ui/index.ts';
import { useStartChat } from './start-chat.ts';

const COLUMNS: Column<AssistantSummary>[] = [
  {
    header: 'Name',
    cell: ({ id, name, description, changed }) => (
      <Item
        leading={<Sparkles />}
        title={<Link to={hrefOf({ id, type: 'assistant' })}>{name}</Link>}
        description={description}
        trailing={changed && <Badge>Changed</Badge>}
      />
    ),
  },
  {
    header: 'Owner',
    width: 160,
    secondary: true,
    cell: ({ owner }) => <Muted>{owner?.name ?? 'Built in'}</Muted>,
  },
];

export function AssistantList(): ReactElement {
  const assistants = useApi(api.assistants.list, {});
  const create = (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => openDialog((close) => <NewAssistant onClose={close} />)}
    >
      New assistant
    </Button>
  );
  return (
    <Section
      title="Assistants"
      description="Each has its own instructions and tools, and acts with the rights of whoever talks to it."
      actions={create}
    >
      <Loaded query={assistants}>
        {({ items }) => (
          <Table
            label="Assistants"
            rows={items}
            columns={COLUMNS}
            actions={(row) => row.actions.includes('use') && <StartChat {...row} />}
          />
        )}
      </Loaded>
    </Section>
  );
}

function StartChat({ id, name }: AssistantSummary): ReactElement {
  const { start, isPending } = useStartChat(id);
  return (
    <IconButton
      icon={MessageSquarePlus}
      label={`Start a chat with ${name}`}
      loading={isPending}
      onClick={start}
    />
  );
}

async function createFrom(name: string, sourceId: string): Promise<AssistantSummary> {
  if (!sourceId) return api.assistants.create({ name });
  const { prompt, tools, timeouts, mayAsk, mayDelegate } = await api.assistants.get({ id: sourceId });
  return api.assistants.create({ name, prompt, tools, timeouts, mayAsk, mayDelegate });
}

function NewAssistant({ onClose }: { onClose(): void }): ReactElement {
  const navigate = useNavigate();
  const sources = useApi(api.assistants.list, {}).data?.items ?? [];
  const [name, setName] = useState('');
  const [sourceId, setSourceId] = useState('analyst');
  const create = useAction(() => createFrom(name, sourceId), {
    inlineError: true,
    invalidates: [api.assistants.list],
    onSuccess({ id }) {
      onClose();
      return navigate({ to: hrefOf({ id, type: 'assistant' }) });
    },
  });
  return (
    <FormDialog
      size="sm"
      title="New assistant"
      submitLabel="Create"
      onSubmit={create.mutate}
      onClose={onClose}
      disabled={!name.trim()}
      pending={create.isPending}
      error={create.error}
    >
      <Field label="Name">
        <Input value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Choice
        label="Start from"
        hint="Copies its instructions and choice of tools, without its add-ons."
        options={[...namedOptions(sources), ['', 'Nothing']]}
        value={sourceId}
        onChange={setSourceId}
      />
    </FormDialog>
  );
}

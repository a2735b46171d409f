import { BookOpen, Database, Eye, type LucideIcon, Pencil, Plug, Plus, Webhook } from 'lucide-react';
import type { ReactElement } from 'react';
import { isBuiltIn } from '../../../common/assistants/limits.ts';
import type { Addon, AddonKind, AddonOf } from '../../../common/operations/addons.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import {
  Button,
  IconButton,
  List,
  ListRow,
  Loaded,
  Muted,
  openDialog,
  RemoveButton,
  Section,
  withCode,
} from '../../ui/index.ts';
import type { AddonDialogProps } from './addon-dialog.tsx';
import { ServerDialog } from './server-dialog.tsx';
import { SkillDialog } from './skill-dialog.tsx';
import { SqlDialog } from './sql-dialog.tsx';
import { WebhookDialog } from './webhook-dialog.tsx';

interface KindView<Kind extends AddonKind> {
  kind: Kind;
  title: string;
  description: string;
  addLabel: string;
  icon: LucideIcon;
  Dialog(props: AddonDialogProps<Kind>): ReactElement;
}

interface Place {
  id: string;
  mayEdit: boolean;
}

const SKILLS: KindView<'skill'> = {
  kind: 'skill',
  title: 'Skills',
  description: 'Instructions that it reads only when a task calls for them.',
  addLabel: 'Add skill',
  icon: BookOpen,
  Dialog: SkillDialog,
};
const SQL: KindView<'sql'> = {
  kind: 'sql',
  title: 'Saved SQL',
  description: 'Queries that it fills in. They only read, and run as whoever asks.',
  addLabel: 'Add query',
  icon: Database,
  Dialog: SqlDialog,
};
const SERVERS: KindView<'server'> = {
  kind: 'server',
  title: 'MCP servers',
  description: 'Tools from other services. Each call waits for approval.',
  addLabel: 'Add server',
  icon: Plug,
  Dialog: ServerDialog,
};
const WEBHOOKS: KindView<'webhook'> = {
  kind: 'webhook',
  title: 'Webhooks',
  description: 'HTTP requests that it fills in. Each waits for approval.',
  addLabel: 'Add webhook',
  icon: Webhook,
  Dialog: WebhookDialog,
};

export function Addons(place: Place): ReactElement {
  const { id } = place;
  const addons = useApi(api.addons.list, { id }, { watch: isBuiltIn(id) ? undefined : id });
  const closed =
    'To have webhooks, whoever runs this server lists their hosts in `AETHER_TOOL_ALLOWED_DOMAINS`.';
  return (
    <Loaded query={addons}>
      {({ items, webhookHosts }) => (
        <>
          <KindSection view={SKILLS} items={items} {...place} />
          <KindSection view={SQL} items={items} {...place} />
          <KindSection view={SERVERS} items={items} {...place} />
          <KindSection
            view={WEBHOOKS}
            items={items}
            {...place}
            closedBecause={webhookHosts.length === 0 ? closed : undefined}
          />
        </>
      )}
    </Loaded>
  );
}

function KindSection<Kind extends AddonKind>(
  props: Place & { view: KindView<Kind>; items: Addon[]; closedBecause?: string | undefined },
): ReactElement {
  const { id, mayEdit, view, items, closedBecause } = props;
  const own = items.filter(({ kind }) => kind === view.kind);
  function open(saved?: Addon): void {
    openDialog((close) => (
      <view.Dialog id={id} mayEdit={mayEdit} saved={saved as AddonOf<Kind> | undefined} onClose={close} />
    ));
  }
  const add = mayEdit && !closedBecause && (
    <Button icon={Plus} onClick={() => open()}>
      {view.addLabel}
    </Button>
  );
  return (
    <Section title={view.title} description={view.description} actions={add}>
      {own.length > 0 && (
        <List label={view.title}>
          {own.map((addon) => (
            <ListRow
              key={addon.name}
              leading={<view.icon />}
              title={addon.name}
              description={addon.kind === 'server' ? new URL(addon.url).host : addon.description}
              trailing={
                <>
                  <IconButton
                    icon={mayEdit ? Pencil : Eye}
                    label={`${mayEdit ? 'Edit' : 'View'} ${addon.name}`}
                    onClick={() => open(addon)}
                  />
                  {mayEdit && <Remove id={id} name={addon.name} />}
                </>
              }
            />
          ))}
        </List>
      )}
      {mayEdit
        ? closedBecause && <Muted>{withCode(closedBecause)}</Muted>
        : own.length === 0 && <Muted>None.</Muted>}
    </Section>
  );
}

function Remove({ id, name }: { id: string; name: string }): ReactElement {
  const remove = useAction(api.addons.delete);
  return (
    <RemoveButton
      verb="Remove"
      name={name}
      description="This cannot be undone."
      onConfirm={() => remove.mutate({ id, name })}
    />
  );
}

import { ChevronDown, Zap } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Chat } from '../../../common/operations/chats.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { Badge, Button, Field, Popover, Select, Switch } from '../../ui/index.ts';
import styles from './composer.module.css';
import type { Choices, Draft } from './use-draft.ts';

/** Assistant, model, effort and auto-approve: of the chat, or of the one that the draft will begin. */
export function ChatSettings({ chat, draft }: { chat: Chat | undefined; draft: Draft }): ReactElement {
  const listed = useApi(api.assistants.list, {}).data?.items ?? [];
  const assistants = listed.filter(({ actions }) => actions.includes('use'));
  const models = useApi(api.models.list, {}).data?.items ?? [];
  const update = useAction(api.chats.update, { invalidates: [api.chats.get] });
  const { modelId, effort, autoApprove = false }: Choices = chat ?? draft.choices;
  const assistantId = chat?.assistant.id ?? draft.choices.assistantId ?? 'analyst';
  const assistant = assistants.find(({ id }) => id === assistantId);
  const model =
    models.find(({ id }) => id === modelId) ??
    models.find(({ id }) => id === assistant?.modelId) ??
    models.find(({ isDefault }) => isDefault);
  const efforts = model?.efforts ?? [];
  const shownEffort = efforts.find((each) => each === effort);
  const approvesAll = autoApprove || chat?.auto_approve_tools === true;
  const name = chat?.assistant.name ?? assistant?.name;

  function choose(changed: Choices): void {
    if (chat) update.mutate({ id: chat.id, ...changed });
    else draft.change({ choices: { ...draft.choices, ...changed } });
  }

  const trigger = (
    <Button variant="ghost" className={styles.choices} aria-label="Chat settings">
      <span>{[name, model?.name, shownEffort].filter(Boolean).join(' · ')}</span>
      <ChevronDown size={14} />
      {approvesAll && (
        <Badge tone="warning" icon={Zap}>
          Auto
        </Badge>
      )}
    </Button>
  );
  return (
    <div className={styles.middle}>
      <Popover trigger={trigger} label="Chat settings" side="top" className={styles.settings}>
        <Field
          label="Assistant"
          hint={chat || draft.madeId ? 'Start a new chat to use another.' : assistant?.description}
        >
          <Select
            value={assistantId}
            disabled={Boolean(chat || draft.madeId)}
            onChange={(event) => choose({ assistantId: event.target.value, modelId: null, effort: null })}
          >
            {!assistant && <option value={assistantId}>{name}</option>}
            {assistants.map((each) => (
              <option key={each.id} value={each.id}>
                {each.name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Model">
          <Select
            value={model?.id}
            onChange={(event) => choose({ modelId: event.target.value, effort: null })}
          >
            {models.map((each) => (
              <option key={each.id} value={each.id}>
                {each.name}
              </option>
            ))}
          </Select>
        </Field>
        {efforts.length > 0 && (
          <Field label="Reasoning effort">
            <Select
              value={shownEffort ?? ''}
              onChange={(event) => choose({ effort: event.target.value || null })}
            >
              <option value="">The model’s own</option>
              {efforts.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </Select>
          </Field>
        )}
        <div>
          <Switch
            label="Auto-approve"
            checked={approvesAll}
            disabled={chat?.auto_approve_tools}
            onChange={(checked) => choose({ autoApprove: checked })}
          />
          <p>Lets it write data, delete, share and call outside tools without asking, in this chat.</p>
        </div>
      </Popover>
    </div>
  );
}

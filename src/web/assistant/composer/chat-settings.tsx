import { ChevronDown, Zap } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Chat } from '../../../common/operations/chats.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { Badge, Button, Choice, namedOptions, Popover, plainOptions, Switch } from '../../ui/index.ts';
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
        <Choice
          label="Assistant"
          hint={chat || draft.madeId ? 'Start a new chat to use another.' : assistant?.description}
          options={namedOptions(assistants)}
          otherwise={name}
          value={assistantId}
          disabled={Boolean(chat || draft.madeId)}
          onChange={(id) => choose({ assistantId: id, modelId: null, effort: null })}
        />
        <Choice
          label="Model"
          options={namedOptions(models)}
          value={model?.id ?? ''}
          onChange={(value) => choose({ modelId: value, effort: null })}
        />
        {efforts.length > 0 && (
          <Choice
            label="Reasoning effort"
            options={[['', 'The model’s own'], ...plainOptions(efforts)]}
            value={shownEffort ?? ''}
            onChange={(value) => choose({ effort: value || null })}
          />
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

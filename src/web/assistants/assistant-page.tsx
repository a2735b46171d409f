import { Link, useBlocker, useNavigate, useSearch } from '@tanstack/react-router';
import { MessageSquarePlus, RotateCcw } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type BuiltInId, isBuiltIn } from '../../common/assistants/limits.ts';
import type { Assistant, AssistantSettings } from '../../common/operations/assistants.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { useAssistantsAvailable } from '../assistant/index.ts';
import { ResourcePage } from '../shell/index.ts';
import { askToConfirm, Button, Callout, ErrorCallout, Loaded, Page, TabPanel, Tabs } from '../ui/index.ts';
import { Addons } from './addons/addons.tsx';
import styles from './assistants.module.css';
import { Instructions } from './instructions.tsx';
import { useStartChat } from './start-chat.ts';
import { ToolChoice } from './tool-choice.tsx';

const TABS = [
  { value: 'instructions', label: 'Instructions' },
  { value: 'tools', label: 'Tools' },
  { value: 'addons', label: 'Add-ons' },
];

export function AssistantPage({ id }: { id: string }): ReactElement {
  const query = useApi(api.assistants.get, { id }, { watch: isBuiltIn(id) ? undefined : id });
  const body = <Loaded query={query}>{(assistant) => <Editor assistant={assistant} />}</Loaded>;
  const start = query.data?.actions.includes('use') && <StartChat id={id} />;
  if (!isBuiltIn(id))
    return (
      <ResourcePage id={id} layout="narrow" controls={start}>
        {body}
      </ResourcePage>
    );
  const reset = query.data?.changed && query.data.actions.includes('edit') && <Reset id={id} />;
  return (
    <Page
      title={query.data?.name ?? 'Assistant'}
      layout="narrow"
      actions={
        <>
          {reset}
          {start}
        </>
      }
    >
      <Callout
        action={
          <Button size="sm" asChild>
            <Link to="/settings/assistants">All assistants</Link>
          </Button>
        }
      >
        This one is built in. Everyone may use it, and what an org admin changes here holds for the whole org.
      </Callout>
      {body}
    </Page>
  );
}

function StartChat({ id }: { id: string }): ReactNode {
  const { start, isPending } = useStartChat(id);
  if (!useAssistantsAvailable()) return null;
  return (
    <Button icon={MessageSquarePlus} loading={isPending} onClick={start}>
      Start a chat
    </Button>
  );
}

function Reset({ id }: { id: BuiltInId }): ReactElement {
  const reset = useAction(api.assistants.reset);
  async function askAndReset(): Promise<void> {
    const description = 'Your changes to its instructions, model and tools are lost. It keeps its add-ons.';
    if (await askToConfirm({ title: 'Reset to the defaults?', description, confirmLabel: 'Reset' }))
      reset.mutate({ id });
  }
  return (
    <Button icon={RotateCcw} onClick={askAndReset}>
      Reset
    </Button>
  );
}

/** Only what was changed here is sent, so a teammate's change to another setting stays. */
function Editor({ assistant }: { assistant: Assistant }): ReactElement {
  const { id, actions } = assistant;
  const navigate = useNavigate();
  const { tab }: { tab?: string } = useSearch({ strict: false });
  const [changes, setChanges] = useState<Partial<AssistantSettings>>({});
  const isChanged = Object.keys(changes).length > 0;
  const save = useAction(api.assistants.update, {
    inlineError: true,
    onSuccess: (_, sent) =>
      setChanges((now) =>
        Object.fromEntries(
          Object.entries(now).filter(([key, value]) => value !== sent[key as keyof AssistantSettings]),
        ),
      ),
  });
  useLeavingGuard(isChanged);
  const mayEdit = actions.includes('edit');
  const editing = {
    settings: { ...assistant, ...changes },
    mayEdit,
    change: (more: Partial<AssistantSettings>): void => setChanges({ ...changes, ...more }),
  };
  return (
    <>
      <Tabs
        label="Settings of the assistant"
        options={TABS}
        value={TABS.find(({ value }) => value === tab)?.value ?? 'instructions'}
        onChange={(next) => navigate({ to: '.', search: { tab: next }, replace: true })}
      >
        <TabPanel value="instructions" className={styles.panel}>
          <Instructions {...editing} />
        </TabPanel>
        <TabPanel value="tools" className={styles.panel}>
          <ToolChoice {...editing} />
        </TabPanel>
        <TabPanel value="addons">
          <Addons id={id} mayEdit={mayEdit} />
        </TabPanel>
      </Tabs>
      {isChanged && save.error && <ErrorCallout error={save.error} />}
      {isChanged && (
        <div className={styles.saving}>
          <span>Unsaved changes</span>
          <Button onClick={() => setChanges({})}>Discard</Button>
          <Button variant="primary" loading={save.isPending} onClick={() => save.mutate({ id, ...changes })}>
            Save
          </Button>
        </div>
      )}
    </>
  );
}

function useLeavingGuard(isChanged: boolean): void {
  useBlocker({
    disabled: !isChanged,
    async shouldBlockFn({ current, next }) {
      if (current.pathname === next.pathname) return false;
      const description = 'Your changes to this assistant are not saved.';
      return !(await askToConfirm({ title: 'Leave without saving?', description, confirmLabel: 'Leave' }));
    },
  });
}

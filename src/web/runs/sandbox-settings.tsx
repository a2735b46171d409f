import { type ReactElement, useState } from 'react';
import type { SandboxSettings, ShownSandboxSettings } from '../../common/operations/sandboxes.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Field, Input, Loaded, Section, Select, Textarea, toast } from '../ui/index.ts';
import styles from './run-settings.module.css';

type Network = SandboxSettings['network'];
type Drafts = Partial<Record<keyof SandboxSettings, string>>;

const NETWORKS: Record<Network, { label: string; hint: string }> = {
  proxy: { label: 'Any public host', hint: 'HTTP and HTTPS.' },
  allowlist: { label: 'Only the hosts below', hint: 'HTTP and HTTPS.' },
  off: { label: 'None', hint: 'An agent cannot reach its model either.' },
  runtime: {
    label: "The runtime's own network",
    hint: 'Any protocol and any address, private ones too. Only the platform admin may choose this.',
  },
};

const READERS: { [Name in keyof SandboxSettings]: (text: string) => SandboxSettings[Name] } = {
  image: (text) => text.trim() || null,
  memoryMb: (text) => (text === '' ? null : Number(text)),
  processes: Number,
  network: (text) => text as Network,
  allowlist: (text) => text.split(/[\s,]+/).filter(Boolean),
};

export function SandboxSection({ workspace }: { workspace: Workspace }): ReactElement {
  const settings = useApi(api.sandboxes.get, { id: workspace.id }, { watch: workspace.id });
  return (
    <Section title="Sandbox" description="What each run works in. Changes apply to runs that start later.">
      <Loaded query={settings}>{(saved) => <SandboxForm workspace={workspace} saved={saved} />}</Loaded>
    </Section>
  );
}

interface FormProps {
  workspace: Workspace;
  saved: ShownSandboxSettings;
}

function SandboxForm({ workspace, saved }: FormProps): ReactElement {
  const [drafts, setDrafts] = useState<Drafts>({});
  const save = useAction(api.sandboxes.update, {
    onSuccess() {
      setDrafts({});
      toast('Sandbox saved');
    },
  });
  const mayManage = workspace.actions.includes('manage');
  const isPod = saved.runtime === 'kubernetes';
  const texts = { ...saved, allowlist: saved.allowlist.join('\n'), ...drafts };
  const bind = (name: keyof SandboxSettings): object => ({
    value: texts[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) => setDrafts({ ...drafts, [name]: target.value }),
  });
  const changes = Object.entries(drafts).map(([name, text]) => [name, READERS[name as keyof Drafts](text)]);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ id: workspace.id, ...Object.fromEntries(changes) });
      }}
    >
      <fieldset className={styles.form} disabled={!mayManage}>
        {(saved.runtime !== 'bubblewrap' || saved.image) && (
          <Field label="Image" hint="It needs git and Node. The standard one adds gh, Python and compilers.">
            <Input mono placeholder="Standard" spellCheck={false} {...bind('image')} />
          </Field>
        )}
        <div className={styles.fields}>
          <Field label="Memory in MiB">
            <Input
              type="number"
              min={256}
              placeholder={isPod ? "The cluster's default" : "Half of the host's"}
              {...bind('memoryMb')}
            />
          </Field>
          {!isPod && (
            <Field label="Processes and threads">
              <Input type="number" min={64} required {...bind('processes')} />
            </Field>
          )}
        </div>
        <NetworkFields network={texts.network as Network} hasAllowlists={!isPod} bind={bind} />
        {mayManage && (
          <Button type="submit" loading={save.isPending} disabled={changes.length === 0}>
            Save sandbox
          </Button>
        )}
      </fieldset>
    </form>
  );
}

interface NetworkProps {
  network: Network;
  hasAllowlists: boolean;
  bind(name: keyof SandboxSettings): object;
}

function NetworkFields({ network, hasAllowlists, bind }: NetworkProps): ReactElement {
  return (
    <>
      <Field label="Network" hint={NETWORKS[network].hint}>
        <Select {...bind('network')}>
          {Object.entries(NETWORKS).map(([value, { label }]) => (
            <option key={value} value={value} disabled={value === 'allowlist' && !hasAllowlists}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {network === 'allowlist' && (
        <Field
          label="Allowed hosts"
          hint="One on each line; *. stands for any subdomain. Include the agent's model."
        >
          <Textarea
            mono
            placeholder={'api.anthropic.com\n*.npmjs.org'}
            spellCheck={false}
            {...bind('allowlist')}
          />
        </Field>
      )}
    </>
  );
}

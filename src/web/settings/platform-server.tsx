import { type ReactElement, useState } from 'react';
import type { PlatformSettings } from '../../common/operations/administration.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, ErrorCallout, Field, Loaded, Section, Switch, Textarea, toast } from '../ui/index.ts';
import styles from './settings.module.css';

type Changes = Parameters<typeof api.platform.configure>[0];

export function PlatformServer(): ReactElement {
  return (
    <Loaded query={useApi(api.platform.settings, {})}>{(settings) => <Sections {...settings} />}</Loaded>
  );
}

function Sections({ motd, registrationOpen, allowedHosts, configuredHosts }: PlatformSettings): ReactElement {
  const register = useAction(api.platform.configure);
  const configured =
    configuredHosts.length > 0 ? ` AETHER_ALLOWED_HOSTS also allows ${configuredHosts.join(', ')}.` : '';
  return (
    <>
      <Section
        title="Message of the day"
        description="Every member sees it above each page, until they dismiss it."
      >
        <TextSetting
          label="Message"
          hint="Leave it empty for none."
          saved={motd}
          changes={(text) => ({ motd: text })}
        />
      </Section>
      <Section
        title="Registration"
        description="When it is open, anyone who reaches this server can create an account with an org of their own, and run queries and agents on it."
      >
        <Switch
          label="Let anyone register"
          checked={register.isPending ? Boolean(register.variables.registrationOpen) : registrationOpen}
          onChange={(on) => register.mutate({ registrationOpen: on })}
        />
      </Section>
      <Section
        title="Allowed outbound hosts"
        description="Private hosts that the connectors, webhooks and sandboxes of every org may reach."
      >
        <TextSetting
          label="Hosts"
          hint={`One name, address or CIDR range on each line.${configured}`}
          saved={allowedHosts.join('\n')}
          changes={(text) => ({ allowedHosts: text.split(/[\s,]+/) })}
        />
      </Section>
    </>
  );
}

interface TextSettingProps {
  label: string;
  hint: string;
  saved: string;
  changes(text: string): Changes;
}

function TextSetting({ label, hint, saved, changes }: TextSettingProps): ReactElement {
  const [draft, setDraft] = useState<string>();
  const save = useAction(api.platform.configure, {
    inlineError: true,
    invalidates: [api.platform.settings, api.auth.me],
    onSuccess() {
      setDraft(undefined);
      toast(`${label} saved`);
    },
  });
  const text = draft ?? saved;
  return (
    <div className={styles.textSetting}>
      <Field label={label} hint={hint}>
        <Textarea rows={3} value={text} onChange={(event) => setDraft(event.target.value)} />
      </Field>
      {save.error && <ErrorCallout error={save.error} />}
      <Button loading={save.isPending} disabled={text === saved} onClick={() => save.mutate(changes(text))}>
        Save {label.toLowerCase()}
      </Button>
    </div>
  );
}

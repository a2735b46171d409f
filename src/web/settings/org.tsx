import { type ReactElement, useState } from 'react';
import { useAdminMode } from '../access/index.ts';
import { api, useAction, useMe } from '../api/index.ts';
import { Button, Field, Input, Section, Switch, toast } from '../ui/index.ts';
import { ResultLimit } from './result-limit.tsx';
import styles from './settings.module.css';

export function Org(): ReactElement {
  const me = useMe();
  const [name, setName] = useState(me.org.name);
  const rename = useAction(api.orgs.rename, {
    invalidates: [api.auth.me],
    onSuccess: () => toast('Org renamed'),
  });
  const adminMode = useAdminMode();
  return (
    <>
      <Section title="Org" description="Its name shows in the sidebar and on invite links.">
        <form
          className={styles.inlineForm}
          onSubmit={(event) => {
            event.preventDefault();
            rename.mutate({ name });
          }}
        >
          <Field label="Org name">
            <Input value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
          </Field>
          <Button type="submit" loading={rename.isPending} disabled={[me.org.name, ''].includes(name.trim())}>
            Save
          </Button>
        </form>
      </Section>
      <ResultLimit />
      <Section
        title="Admin mode"
        description="For one hour, lets you open and manage everything in the org, whether or not it is shared with you. What you do in it is marked in the audit list. It never opens a member’s terminal or personal results."
      >
        <Switch
          label="Admin mode"
          checked={adminMode.isPending ? adminMode.variables : me.adminMode}
          onChange={(on) => adminMode.mutate(on)}
        />
      </Section>
    </>
  );
}

import { LogOut, SquarePen } from 'lucide-react';
import type { ReactElement } from 'react';
import { useSignOut } from '../access/index.ts';
import { api, invalidate, useMe } from '../api/index.ts';
import { Identities } from '../sso/index.ts';
import {
  Avatar,
  Button,
  chooseTheme,
  IconButton,
  Item,
  NameDialog,
  openDialog,
  Section,
  SegmentedControl,
  THEME_CHOICES,
  useThemeChoice,
} from '../ui/index.ts';
import styles from './settings.module.css';
import { Steering } from './steering.tsx';

function changeName(initial: string): void {
  const save = (name: string): Promise<unknown> =>
    api.auth.setName({ name }).then(() => invalidate(api.auth.me));
  openDialog((close) => (
    <NameDialog title="Change your name" submitLabel="Save" initial={initial} save={save} onClose={close} />
  ));
}

export function Profile(): ReactElement {
  const me = useMe();
  const signOut = useSignOut();
  const buttons = (
    <>
      <IconButton icon={SquarePen} label="Change your name" onClick={() => changeName(me.name)} />
      <Button icon={LogOut} loading={signOut.isPending} onClick={() => signOut.mutate()}>
        Sign out
      </Button>
    </>
  );
  return (
    <>
      <Section
        title="Profile"
        description={`You are ${me.role === 'admin' ? 'an admin' : 'a member'} of ${me.org.name}.`}
      >
        <div className={styles.card}>
          <Item
            leading={<Avatar person={me} size={40} />}
            title={me.name}
            description={me.email}
            trailing={buttons}
          />
        </div>
      </Section>
      <Identities />
      <Steering />
      <Section title="Theme" description="Applies to this browser.">
        <SegmentedControl
          label="Theme"
          value={useThemeChoice()}
          onChange={chooseTheme}
          options={THEME_CHOICES}
        />
      </Section>
    </>
  );
}

import { LogOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { useSignOut } from '../access/index.ts';
import { useMe } from '../api/index.ts';
import {
  Avatar,
  Button,
  chooseTheme,
  Item,
  Section,
  SegmentedControl,
  THEME_CHOICES,
  useThemeChoice,
} from '../ui/index.ts';
import styles from './settings.module.css';

export function Profile(): ReactElement {
  const me = useMe();
  const signOut = useSignOut();
  const signOutButton = (
    <Button icon={LogOut} loading={signOut.isPending} onClick={() => signOut.mutate()}>
      Sign out
    </Button>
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
            trailing={signOutButton}
          />
        </div>
      </Section>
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

import { Ellipsis, KeyRound, Plus, SquarePen, Trash2, UserCheck } from 'lucide-react';
import type { ReactElement } from 'react';
import type { OrgProvider } from '../../common/operations/sso.ts';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import {
  askToConfirm,
  Badge,
  Button,
  Callout,
  CopyField,
  EmptyState,
  IconButton,
  List,
  ListRow,
  Loaded,
  Menu,
  MenuItem,
  openDialog,
  Section,
  Switch,
  VisuallyHidden,
} from '../ui/index.ts';
import { AdmissionDialog, describeAdmission } from './admission-dialog.tsx';
import { KINDS } from './kinds.ts';
import { Newcomers } from './newcomers.tsx';
import { askToDelete, openProviderDialog } from './provider-dialog.tsx';
import styles from './sso.module.css';

export function OrgProviders(): ReactElement {
  const me = useMe();
  const providers = useApi(api.sso.list, {});
  const { data } = providers;
  const add = data && (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => openProviderDialog({ shared: false, redirectUri: data.redirectUri })}
    >
      New provider
    </Button>
  );
  return (
    <>
      <Newcomers />
      <Section
        title="Single sign-on"
        description={`Providers that sign people in to ${me.org.name}.`}
        actions={add}
      >
        {me.platformAdmin && !data?.items.some(({ shared }) => shared) && (
          <Callout>
            An org's own provider cannot sign in a platform admin, or a member of several orgs. For one that
            you can use too, add it under Shared sign-on.
          </Callout>
        )}
        <Loaded query={providers}>
          {({ items, redirectUri }) =>
            items.length === 0 ? (
              <EmptyState
                icon={KeyRound}
                title="No providers yet"
                description="Add Google, Entra ID, Okta, Keycloak, GitHub, or any that speaks OpenID Connect."
              />
            ) : (
              <List label="Providers">
                {items.map((provider) => (
                  <Row key={provider.id} provider={provider} redirectUri={redirectUri} />
                ))}
              </List>
            )
          }
        </Loaded>
      </Section>
      {data?.items.some(({ enabled }) => enabled) && (
        <Section
          title="Sign-in link"
          description="On a server with several orgs, this shows your providers on the sign-in page."
        >
          <CopyField label="sign-in link" value={`${location.origin}/sso/${me.org.id}`} />
        </Section>
      )}
    </>
  );
}

function Row({ provider, redirectUri }: { provider: OrgProvider; redirectUri: string }): ReactElement {
  const { id, name, kind, shared, enabled } = provider;
  const admit = useAction(api.sso.admit);
  const remove = useAction(api.sso.delete);
  const { Icon } = KINDS[kind];

  async function askAndDelete(): Promise<void> {
    if (await askToDelete(provider)) remove.mutate({ provider: id });
  }

  async function turn(on: boolean): Promise<void> {
    const description =
      'Those who use it are signed out, and cannot get back in without a password or another provider. Make sure that you have one.';
    if (on || (await askToConfirm({ title: `Turn off “${name}”?`, description, confirmLabel: 'Turn off' })))
      admit.mutate({ provider: id, enabled: on });
  }

  const controls = (
    <div className={styles.controls}>
      {shared && <Badge>Shared</Badge>}
      <Switch
        label={<VisuallyHidden>Sign in with {name}</VisuallyHidden>}
        checked={enabled}
        onChange={turn}
      />
      <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
        <MenuItem
          icon={UserCheck}
          onSelect={() => openDialog((close) => <AdmissionDialog provider={provider} onClose={close} />)}
        >
          Who gets in
        </MenuItem>
        {!shared && (
          <>
            <MenuItem icon={SquarePen} onSelect={() => openProviderDialog({ shared, redirectUri, provider })}>
              Edit
            </MenuItem>
            <MenuItem icon={Trash2} danger onSelect={askAndDelete}>
              Delete
            </MenuItem>
          </>
        )}
      </Menu>
    </div>
  );
  return (
    <ListRow
      leading={<Icon />}
      title={name}
      description={enabled ? describeAdmission(provider) : 'Off'}
      trailing={controls}
    />
  );
}

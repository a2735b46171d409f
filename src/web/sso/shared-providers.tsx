import { KeyRound, Plus, SquarePen, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Provider } from '../../common/operations/sso.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, EmptyState, IconButton, List, ListRow, Loaded, Section } from '../ui/index.ts';
import { KINDS } from './kinds.ts';
import { askToDelete, openProviderDialog, PROVIDER_LISTS } from './provider-dialog.tsx';
import styles from './sso.module.css';

export function SharedProviders(): ReactElement {
  const providers = useApi(api['shared-sso'].list, {});
  const { data } = providers;
  const add = data && (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => openProviderDialog({ shared: true, redirectUri: data.redirectUri })}
    >
      New provider
    </Button>
  );
  const description =
    "Each org's admin turns these on, under Single sign-on. They can open any account, so add only those that you trust.";
  return (
    <Section title="Shared sign-on" description={description} actions={add}>
      <Loaded query={providers}>
        {({ items, redirectUri }) =>
          items.length === 0 ? (
            <EmptyState
              icon={KeyRound}
              title="No shared providers yet"
              description="Add OpenID Connect, GitHub or Tailscale once, for every org."
            />
          ) : (
            <List label="Shared providers">
              {items.map((provider) => (
                <Row key={provider.id} provider={provider} redirectUri={redirectUri} />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}

function Row({
  provider,
  redirectUri,
}: {
  provider: Provider & { orgs: number };
  redirectUri: string;
}): ReactElement {
  const { id, name, kind, issuer, orgs } = provider;
  const remove = useAction(api['shared-sso'].delete, { invalidates: PROVIDER_LISTS });
  const { Icon, label } = KINDS[kind];

  async function askAndDelete(): Promise<void> {
    if (await askToDelete(provider)) remove.mutate({ provider: id });
  }

  const use = orgs === 0 ? 'No org has it on' : `On in ${countOf(orgs, 'org')}`;
  const controls = (
    <div className={styles.controls}>
      <IconButton
        icon={SquarePen}
        label={`Edit ${name}`}
        onClick={() => openProviderDialog({ shared: true, redirectUri, provider })}
      />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={askAndDelete} />
    </div>
  );
  return (
    <ListRow
      leading={<Icon />}
      title={name}
      description={`${use} · ${kind === 'tailscale' ? label : issuer}`}
      trailing={controls}
    />
  );
}

import { type ChangeEvent, type ReactElement, useState } from 'react';
import type { Provider, ProviderKind } from '../../common/operations/sso.ts';
import { api, useAction } from '../api/index.ts';
import {
  askToConfirm,
  CopyField,
  Field,
  FormDialog,
  Input,
  openDialog,
  SegmentedControl,
} from '../ui/index.ts';
import { KINDS } from './kinds.ts';
import styles from './sso.module.css';

export const PROVIDER_LISTS = [api.sso.list, api['shared-sso'].list];

interface ProviderForm {
  shared: boolean;
  redirectUri: string;
  /** Absent for a new one. */
  provider?: Provider;
}

type Draft = Record<'name' | 'issuer' | 'clientId' | 'clientSecret' | 'scopes' | 'groupsClaim', string>;

const BLANK: Draft = {
  name: '',
  issuer: '',
  clientId: '',
  clientSecret: '',
  scopes: '',
  groupsClaim: 'groups',
};

export function openProviderDialog(form: ProviderForm): void {
  openDialog((close) => <ProviderDialog {...form} onClose={close} />);
}

export function askToDelete({ name, shared }: Provider): Promise<boolean> {
  const whom = shared ? 'Nobody in any org' : 'Nobody';
  const description = `${whom} can then sign in through it. Those who use it are signed out, and leave the groups that it put them in. Accounts and tokens stay.`;
  return askToConfirm({ title: `Delete “${name}”?`, description, confirmLabel: 'Delete' });
}

function save({ shared, provider }: ProviderForm, kind: ProviderKind, draft: Draft): Promise<Provider> {
  const verbs = shared ? api['shared-sso'] : api.sso;
  const { clientId, clientSecret, scopes, groupsClaim } = draft;
  const fields = {
    name: draft.name || KINDS[kind].label,
    ...(kind !== 'tailscale' && { clientId, clientSecret: clientSecret || undefined }),
    ...(kind === 'oidc' && { scopes, groupsClaim }),
  };
  if (provider) return verbs.update({ provider: provider.id, ...fields });
  return verbs.create({ ...fields, kind, issuer: kind === 'oidc' ? draft.issuer : undefined });
}

function ProviderDialog({ onClose, ...form }: ProviderForm & { onClose(): void }): ReactElement {
  const { provider, shared } = form;
  const [kind, setKind] = useState(provider?.kind ?? 'oidc');
  const [draft, setDraft] = useState<Draft>({ ...BLANK, ...provider });
  const saving = useAction(() => save(form, kind, draft), {
    invalidates: PROVIDER_LISTS,
    inlineError: true,
    onSuccess: onClose,
  });
  const bind = (
    key: keyof Draft,
  ): { value: string; onChange(event: ChangeEvent<HTMLInputElement>): void } => ({
    value: draft[key],
    onChange: (event) => setDraft({ ...draft, [key]: event.target.value }),
  });
  const kinds = (Object.keys(KINDS) as ProviderKind[])
    .filter((value) => shared || value !== 'tailscale')
    .map((value) => ({ value, label: KINDS[value].label }));
  const isOidc = kind === 'oidc';
  return (
    <FormDialog
      title={provider ? `Edit ${provider.name}` : 'New provider'}
      submitLabel={provider ? 'Save' : 'Add'}
      onSubmit={() => saving.mutate()}
      pending={saving.isPending}
      error={saving.error}
      onClose={onClose}
    >
      {!provider && (
        <SegmentedControl<ProviderKind> label="Kind" value={kind} onChange={setKind} options={kinds} />
      )}
      <Guidance kind={kind} redirectUri={form.redirectUri} />
      <Field label="Name" hint="Shown on its sign-in button.">
        <Input
          {...bind('name')}
          required={isOidc}
          maxLength={200}
          placeholder={isOidc ? '' : KINDS[kind].label}
          data-autofocus
        />
      </Field>
      {isOidc && (
        <Field label="Issuer">
          <Input
            {...bind('issuer')}
            type="url"
            required
            disabled={Boolean(provider)}
            placeholder="https://accounts.google.com"
          />
        </Field>
      )}
      {kind !== 'tailscale' && (
        <>
          <Field label="Client ID">
            <Input {...bind('clientId')} required />
          </Field>
          <Field label="Client secret" hint={provider && 'Leave it empty to keep the saved one.'}>
            <Input
              {...bind('clientSecret')}
              type="password"
              autoComplete="new-password"
              required={!provider}
            />
          </Field>
        </>
      )}
      {isOidc && (
        <div className={styles.pair}>
          <Field label="More scopes" hint="Beside openid, email and profile.">
            <Input {...bind('scopes')} />
          </Field>
          <Field label="Groups claim" hint="Read if groups are synced.">
            <Input {...bind('groupsClaim')} required />
          </Field>
        </div>
      )}
    </FormDialog>
  );
}

function Guidance({ kind, redirectUri }: { kind: ProviderKind; redirectUri: string }): ReactElement {
  if (kind === 'tailscale')
    return (
      <p>
        People are known by the device that they connect from. The server needs{' '}
        <code>AETHER_TAILSCALE_SOCKET</code>, and must be reached over the tailnet without a proxy.
      </p>
    );
  return (
    <div className={styles.note}>
      <p>
        {kind === 'github'
          ? 'Register an OAuth app on GitHub, with this callback URL.'
          : 'Register a web application with the provider, with this redirect URI.'}
      </p>
      <CopyField label="redirect URI" value={redirectUri} />
    </div>
  );
}

import { type ReactElement, useState } from 'react';
import type { OrgProvider } from '../../common/operations/sso.ts';
import { api, useAction } from '../api/index.ts';
import { Checkbox, Field, FormDialog, Input } from '../ui/index.ts';

function wordsOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}

export function describeAdmission(provider: OrgProvider): string {
  const { domains, githubUsers, githubOrgs, approval, syncGroups } = provider;
  const listed = [...githubOrgs, ...githubUsers];
  const welcome = [...listed, ...domains.map((domain) => `@${domain}`)].join(', ');
  if (listed.length > 0) return `Only ${welcome}`;
  const who = [
    welcome ? `Members and ${welcome}` : 'Members',
    approval && 'others may ask',
    syncGroups && 'syncs groups',
  ];
  return who.filter(Boolean).join(' · ');
}

export function AdmissionDialog({
  provider,
  onClose,
}: {
  provider: OrgProvider;
  onClose(): void;
}): ReactElement {
  const { kind } = provider;
  const [domains, setDomains] = useState(provider.domains.join(', '));
  const [users, setUsers] = useState(provider.githubUsers.join(', '));
  const [orgs, setOrgs] = useState(provider.githubOrgs.join(', '));
  const [approval, setApproval] = useState(provider.approval);
  const [syncGroups, setSyncGroups] = useState(provider.syncGroups);
  const admit = useAction(api.sso.admit, { inlineError: true, onSuccess: onClose });
  const hasLists = wordsOf(`${users} ${orgs}`).length > 0;
  const submit = (): void =>
    admit.mutate({
      provider: provider.id,
      approval,
      ...(kind !== 'tailscale' && { domains: wordsOf(domains) }),
      ...(kind === 'github' && { githubUsers: wordsOf(users), githubOrgs: wordsOf(orgs) }),
      ...(kind === 'oidc' && { syncGroups }),
    });
  return (
    <FormDialog
      title={`Who gets in through ${provider.name}`}
      description={
        kind === 'github'
          ? 'Once a user or an organisation is listed, nobody else gets in this way, members included.'
          : 'Members can always sign in through it.'
      }
      submitLabel="Save"
      onSubmit={submit}
      pending={admit.isPending}
      error={admit.error}
      onClose={onClose}
    >
      {kind === 'github' && (
        <>
          <Field label="GitHub organisations" hint="Their members join without an invite.">
            <Input value={orgs} onChange={(event) => setOrgs(event.target.value)} />
          </Field>
          <Field label="GitHub users">
            <Input value={users} onChange={(event) => setUsers(event.target.value)} />
          </Field>
        </>
      )}
      {kind !== 'tailscale' && (
        <Field
          label="Auto-join domains"
          hint="Whoever has a verified address at one of these joins as a member."
        >
          <Input
            value={domains}
            placeholder="example.com"
            onChange={(event) => setDomains(event.target.value)}
          />
        </Field>
      )}
      {!hasLists && (
        <Checkbox label="Let other people ask to join" checked={approval} onChange={setApproval} />
      )}
      {kind === 'oidc' && (
        <Checkbox
          label={`Sync groups from the “${provider.groupsClaim}” claim`}
          checked={syncGroups}
          onChange={setSyncGroups}
        />
      )}
    </FormDialog>
  );
}

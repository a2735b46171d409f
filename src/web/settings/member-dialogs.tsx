import { type ReactElement, useState } from 'react';
import type { Member } from '../../common/operations/accounts.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Choice, FormDialog, memberOptions, openDialog, SecretDialog } from '../ui/index.ts';

export function showResetLink(link: string, name: string): void {
  openDialog((close) => (
    <SecretDialog label="reset link" secret={link} onClose={close}>
      Give it to {name} alone: whoever opens it chooses their password. It works once, for an hour.
    </SecretDialog>
  ));
}

export function RemoveDialog({ member, onClose }: { member: Member; onClose(): void }): ReactElement {
  const { id, name } = member;
  const holdings = useApi(api.members.holdings, { id }, { staleTime: 0 });
  const others = useApi(api.members.list, {}).data?.items.filter((other) => other.id !== id);
  const [heirId, setHeirId] = useState('');
  const remove = useAction(api.members.remove, {
    inlineError: true,
    invalidates: [api.members.list, api.invites.list],
    onSuccess: onClose,
  });
  const owned = holdings.data?.items.map(({ type, count }) => countOf(count, type)) ?? [];
  const hint = heirId
    ? 'Schedules wait until their new owner accepts them, and dashboards lend no data until published again. Chats, runs and the environment are not transferred.'
    : 'It stays shared as it is, and an admin reaches the rest in admin mode.';
  return (
    <FormDialog
      danger
      title={`Remove ${name}?`}
      description="Their sign-ins, tokens, keys, webhooks and public links end at once, and their runs and schedules stop."
      submitLabel="Remove"
      onSubmit={() => remove.mutate({ id, transferTo: heirId || undefined })}
      pending={remove.isPending}
      disabled={holdings.isPending}
      error={remove.error}
      onClose={onClose}
    >
      {owned.length > 0 && (
        <>
          <p>They own {new Intl.ListFormat('en-GB').format(owned)}.</p>
          <Choice
            label="Transfer to"
            hint={hint}
            options={[['', 'Nobody'], ...memberOptions(others)]}
            value={heirId}
            onChange={setHeirId}
          />
        </>
      )}
    </FormDialog>
  );
}

import { Plus, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, useAction, useApi, useMe } from '../api/index.ts';
import {
  Avatar,
  Button,
  Callout,
  Choice,
  FormDialog,
  IconButton,
  List,
  ListRow,
  Loaded,
  Muted,
  memberOptions,
  openDialog,
  Section,
} from '../ui/index.ts';

export function Steering(): ReactElement {
  const steerers = useApi(api.steering.list, {});
  const revoke = useAction(api.steering.revoke);
  const add = (): unknown => openDialog((close) => <AllowDialog onClose={close} />);
  return (
    <Section
      title="Steering"
      description="Teammates who may type in and message all your runs. To allow just one run, share it."
      actions={
        <Button icon={Plus} onClick={add}>
          Add teammate
        </Button>
      }
    >
      <Loaded query={steerers}>
        {({ items }) =>
          items.length === 0 ? (
            <Muted>Nobody but you.</Muted>
          ) : (
            <List label="Teammates who may steer">
              {items.map((member) => (
                <ListRow
                  key={member.id}
                  leading={<Avatar person={member} size={28} />}
                  title={member.name}
                  description={member.email}
                  trailing={
                    <IconButton
                      icon={X}
                      label={`Remove ${member.name}`}
                      onClick={() => revoke.mutate({ memberId: member.id })}
                    />
                  }
                />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}

function AllowDialog({ onClose }: { onClose(): void }): ReactElement {
  const me = useMe();
  const members = useApi(api.members.list, {}).data?.items.filter(({ id }) => id !== me.id);
  const [memberId, setMemberId] = useState('');
  const allow = useAction(api.steering.allow, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Let a teammate steer your runs"
      submitLabel="Allow"
      onClose={onClose}
      onSubmit={() => allow.mutate({ memberId })}
      disabled={memberId === ''}
      pending={allow.isPending}
      error={allow.error}
    >
      <Choice
        label="Teammate"
        options={[['', 'Choose…'], ...memberOptions(members)]}
        value={memberId}
        onChange={setMemberId}
      />
      <Callout tone="warning">
        They can type in, message and reopen every run of yours that they may view, and so can read your home,
        with any keys and sign-ins kept there.
      </Callout>
    </FormDialog>
  );
}

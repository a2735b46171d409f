import { Handshake } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { LENDING } from '../../../common/agents/logins.ts';
import { PROFILE_NAMES, PROFILES, type ProfileName } from '../../../common/agents/profiles.ts';
import type { Loan } from '../../../common/operations/agent-setup.ts';
import { api, useAction, useApi, useMe } from '../../api/index.ts';
import {
  Avatar,
  askToConfirm,
  Button,
  Callout,
  Choice,
  FormDialog,
  List,
  ListRow,
  Loaded,
  memberOptions,
  openDialog,
  RelativeTime,
  Section,
} from '../../ui/index.ts';
import { useReadiness } from './readiness.tsx';

const LENDABLE = PROFILE_NAMES.filter((profile) => LENDING[profile]);

export function lendLogin(profile?: ProfileName): void {
  openDialog((close) => <LendDialog initial={profile} onClose={close} />);
}

function LendDialog({ initial, onClose }: { initial?: ProfileName; onClose(): void }): ReactElement {
  const me = useMe();
  const others = useApi(api.members.list, {}).data?.items.filter(({ id }) => id !== me.id);
  const agents = useReadiness().data?.items;
  const signedIn = LENDABLE.filter((name) =>
    agents?.some((agent) => agent.profile === name && agent.loginFound),
  );
  const [chosen, setProfile] = useState(initial);
  const profile = chosen ?? signedIn[0] ?? 'claude';
  const [memberId, setMemberId] = useState('');
  const lend = useAction(api.logins.lend, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Lend a login"
      description="Their runs get this one login, and your installation of the agent if they have none. They get nothing else of your home."
      submitLabel="Lend"
      onClose={onClose}
      onSubmit={() => lend.mutate({ profile, memberId })}
      disabled={!memberId}
      pending={lend.isPending}
      error={lend.error}
    >
      <Choice
        label="Agent"
        hint={
          agents && !signedIn.includes(profile)
            ? 'No login found. The loan works once you have signed in.'
            : undefined
        }
        options={LENDABLE.map((name) => [name, PROFILES[name].label])}
        value={profile}
        onChange={setProfile}
      />
      <Choice
        label="To"
        hint={others?.length === 0 ? 'Nobody else is in your org yet.' : undefined}
        options={[['', 'Choose a member'], ...memberOptions(others)]}
        value={memberId}
        onChange={setMemberId}
      />
      <Callout tone="warning" title="Their use counts against your account.">
        They, and whoever steers their runs, can read the login and could keep a copy.
      </Callout>
    </FormDialog>
  );
}

export function LoansSection(): ReactElement {
  const loans = useApi(api.logins.list, {});
  return (
    <Section
      title="Lent logins"
      description="Let a teammate's runs use your login to one agent, until you revoke it."
      actions={
        <Button icon={Handshake} onClick={() => lendLogin()}>
          Lend a login…
        </Button>
      }
    >
      <Loaded query={loans}>
        {({ items }) =>
          items.length > 0 && (
            <List label="Lent logins">
              {items.map((loan) => (
                <LoanRow key={loan.id} loan={loan} />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}

function LoanRow({ loan }: { loan: Loan }): ReactElement {
  const isMine = loan.lender.id === useMe().id;
  const other = isMine ? loan.borrower : loan.lender;
  const verb = isMine ? 'Revoke' : 'Give back';
  const revoke = useAction(api.logins.revoke, { invalidates: [api.logins.list, api.agents.check] });
  async function confirmAndRevoke(): Promise<void> {
    const description = 'Runs that use it are stopped now. What they have done is kept on their branches.';
    if (await askToConfirm({ title: `${verb} this login?`, description, confirmLabel: verb }))
      revoke.mutate({ id: loan.id });
  }
  return (
    <ListRow
      leading={<Avatar person={other} />}
      title={`${PROFILES[loan.profile].label}, ${isMine ? 'to' : 'from'} ${other.name}`}
      description={
        <>
          Lent <RelativeTime at={loan.createdAt} />
        </>
      }
      trailing={
        <Button size="sm" loading={revoke.isPending} onClick={confirmAndRevoke}>
          {verb}…
        </Button>
      }
    />
  );
}

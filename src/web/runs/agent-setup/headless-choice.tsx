import { type ReactElement, useState } from 'react';
import { api, useApi } from '../../api/index.ts';
import { Choice, type Option } from '../../ui/index.ts';
import styles from './agent-setup.module.css';
import { OWN_ACCOUNT, useLaunchChoices } from './launch-choices.ts';

interface HeadlessAgentChoiceProps {
  /** Where it will run, if that is known. */
  workspaceId?: string;
  /** Empty for none. */
  value: string;
  onChange(id: string): void;
  /** What the empty value stands for. Without this, one must be chosen. */
  blank?: string;
}

/** For missions and saved tasks, whose runs are headless and on no lent login. They may be another member's. */
export function HeadlessAgentChoice(props: HeadlessAgentChoiceProps): ReactElement {
  const { value, onChange, blank } = props;
  const [offersAll, setOffersAll] = useState(false);
  const workspace = useApi(api.workspaces.list, { limit: 500 }).data?.items.find(
    ({ id, actions }) => id === props.workspaceId && actions.includes('launch'),
  );
  const agents =
    useApi(api.agents.list, { limit: 500 }).data?.items.filter(
      ({ id, headless, actions }) => id === value || (headless && actions.includes('use')),
    ) ?? [];
  const { offers, isChecking } = useLaunchChoices(agents, {
    workspaceId: workspace?.id,
    wantedId: value,
    offersAll,
  });
  const wouldStart = (id: string): boolean =>
    offers
      .find((offer) => offer.id === id)
      ?.accounts.some((account) => account.id === OWN_ACCOUNT && account.modes.includes('headless')) ?? false;
  const offered = agents.filter(({ id }) => id === value || wouldStart(id));
  const leftOut = offered.length < agents.length && (
    <>
      {offered.length === 0 ? 'None is installed. Set one up under Agents.' : 'Installed ones only.'}{' '}
      <button type="button" className={styles.link} onClick={() => setOffersAll(true)}>
        Offer all agents
      </button>
    </>
  );
  return (
    <Choice
      label="Agent"
      hint={isChecking ? 'Looking for installed agents…' : leftOut}
      options={[
        ['', blank ?? 'Choose…'],
        ...offered.map(({ id, name }): Option => [id, wouldStart(id) ? name : `${name} (not installed)`]),
      ]}
      value={value}
      required={!blank}
      onChange={onChange}
    />
  );
}

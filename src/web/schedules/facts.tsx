import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Schedule } from '../../common/operations/schedules.ts';
import { valuesInWords } from '../../common/schedules/values.ts';
import { api, useApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import { Fact, FactList, Muted } from '../ui/index.ts';
import { CONDITIONS, momentIn } from './states.tsx';
import { useTarget } from './use-target.ts';

function Reported({ schedule: { target, query } }: { schedule: Schedule }): ReactElement {
  const label = useTarget(target).queries.find(({ id }) => id === query)?.label;
  return <Fact label="Rows from">{label ?? <Muted>Not there now</Muted>}</Fact>;
}

/** All of a schedule's settings, which is what its owner accepts along with what it runs. */
export function Facts({ schedule }: { schedule: Schedule }): ReactElement {
  const { target, timezone, nextAt, params, notify, inbox, emails, webhook } = schedule;
  const values = valuesInWords(params);
  const webhooks = useApi(api.webhooks.list, {}, { enabled: webhook !== null }).data?.items;
  const posted = webhooks?.find(({ id }) => id === webhook)?.name ?? 'a webhook';
  const places = [...(inbox ? ['Inbox'] : []), ...emails, ...(webhook ? [posted] : [])];
  return (
    <FactList>
      <Fact label="Runs">
        {target.name === null ? (
          <Muted>Gone, or not shared with you</Muted>
        ) : (
          <Link to={hrefOf(target)}>{target.name}</Link>
        )}
      </Fact>
      <Fact label="Time zone">{timezone}</Fact>
      {nextAt && <Fact label="Next">{momentIn(timezone, nextAt)}</Fact>}
      {values.length > 0 && <Fact label="Values">{values.join(' · ')}</Fact>}
      <Fact label="Report">{places.length === 0 ? CONDITIONS.never : CONDITIONS[notify]}</Fact>
      {notify !== 'never' && places.length > 0 && <Fact label="To">{places.join(', ')}</Fact>}
      {schedule.query !== null && <Reported schedule={schedule} />}
    </FactList>
  );
}

import { ChartColumn } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { formatDollars } from '../../../common/runs/amounts.ts';
import { api, useApi } from '../../api/index.ts';
import {
  type Column,
  EmptyState,
  Item,
  Loaded,
  Section,
  SegmentedControl,
  Select,
  Table,
} from '../../ui/index.ts';
import styles from '../assistants.module.css';
import { colourOf, UsageChart } from './usage-chart.tsx';
import { type Group, type Grouping, groupsOf, type Measure, slotsOf, type UsageRow } from './usage-sums.ts';

const GROUPINGS = [
  { value: 'model', label: 'Model' },
  { value: 'assistant', label: 'Assistant' },
  { value: 'member', label: 'Member' },
] as const;

const MEASURES = [
  { value: 'cost', label: 'Cost' },
  { value: 'tokens', label: 'Tokens' },
] as const;

const count = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 }).format;

const FORMATS = { cost: formatDollars, tokens: (amount: number): string => `${count(amount)} tokens` };

const AMOUNT_COLUMNS: Column<Group>[] = [
  {
    header: 'Requests',
    width: 90,
    secondary: true,
    cell: ({ requests }) => requests.toLocaleString('en-US'),
  },
  { header: 'Input', width: 76, cell: ({ inputTokens }) => count(inputTokens) },
  { header: 'Cached', width: 84, secondary: true, cell: ({ cachedTokens }) => count(cachedTokens) },
  { header: 'Output', width: 76, cell: ({ outputTokens }) => count(outputTokens) },
  { header: 'Cost', width: 84, cell: ({ cost }) => formatDollars(cost) },
];

export function Usage(): ReactElement {
  const [days, setDays] = useState(7);
  const [by, setBy] = useState<Grouping>('model');
  const starts = slotsOf(days, Date.now());
  const usage = useApi(api.models.usage, { since: new Date(starts[0] as number).toISOString() });
  const period = (
    <Select aria-label="Period" value={days} onChange={(event) => setDays(Number(event.target.value))}>
      <option value={1}>Last 24 hours</option>
      <option value={7}>Last 7 days</option>
      <option value={30}>Last 30 days</option>
    </Select>
  );
  const cost = usage.data?.items.reduce((sum, row) => sum + row.cost, 0);
  const description = `What assistants used${cost ? `: ${formatDollars(cost)} in all, at the prices set under Models` : ''}.`;
  return (
    <Section title="Usage" description={description} actions={period}>
      <Loaded query={usage}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState
              icon={ChartColumn}
              title="Nothing in this period"
              description="Each reply of a model is counted here."
            />
          ) : (
            <Breakdown rows={items} starts={starts} per={days > 1 ? 'day' : 'hour'} by={by} onGroup={setBy} />
          )
        }
      </Loaded>
    </Section>
  );
}

interface BreakdownProps {
  rows: UsageRow[];
  starts: number[];
  per: 'hour' | 'day';
  by: Grouping;
  onGroup(by: Grouping): void;
}

function Breakdown({ rows, starts, per, by, onGroup }: BreakdownProps): ReactElement {
  const [measure, setMeasure] = useState<Measure>(rows.some(({ cost }) => cost > 0) ? 'cost' : 'tokens');
  const groups = groupsOf(rows, by, measure, starts);
  const nameColumn: Column<Group> = {
    header: 'Name',
    cell: (group) => (
      <Item
        leading={<span className={styles.swatch} style={{ background: colourOf(groups.indexOf(group)) }} />}
        title={group.name}
      />
    ),
  };
  return (
    <>
      <div className={styles.filters}>
        <SegmentedControl label="Group by" options={GROUPINGS} value={by} onChange={onGroup} />
        <SegmentedControl<Measure> label="Measure" options={MEASURES} value={measure} onChange={setMeasure} />
      </div>
      <UsageChart groups={groups} starts={starts} per={per} format={FORMATS[measure]} />
      <Table label={`Usage by ${by}`} rows={groups} columns={[nameColumn, ...AMOUNT_COLUMNS]} />
    </>
  );
}

import type { ReactElement, ReactNode } from 'react';
import type { Estimate } from '../../../common/chats/events.ts';
import type { Chat } from '../../../common/operations/chats.ts';
import { formatDollars } from '../../../common/runs/amounts.ts';
import { Button, Popover } from '../../ui/index.ts';
import styles from './composer.module.css';

const PARTS: [keyof Estimate, string][] = [
  ['instructions', 'Instructions'],
  ['tools', 'Tool descriptions'],
  ['messages', 'Messages'],
  ['toolCalls', 'Tool calls'],
  ['toolResults', 'Tool results'],
];

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

export function Usage({ chat: { usage, estimate } }: { chat: Chat }): ReactNode {
  const { inputTokens, cachedTokens, outputTokens, cost } = usage;
  if (inputTokens + outputTokens === 0) return null;
  const brief = cost > 0 ? formatDollars(cost) : `${COMPACT.format(inputTokens + outputTokens)} tokens`;
  const trigger = (
    <Button variant="ghost" className={styles.cost} aria-label={`Usage: ${brief}`}>
      {brief}
    </Button>
  );
  return (
    <Popover trigger={trigger} label="Usage" side="top" align="end" className={styles.usage}>
      <h3>This chat, with its subagents</h3>
      <dl>
        <Figure label="Input tokens" value={inputTokens} />
        <Figure label="Of those, cached" value={cachedTokens} />
        <Figure label="Output tokens" value={outputTokens} />
        {cost > 0 && <Figure label="Cost" value={`$${cost.toFixed(4)}`} />}
      </dl>
      {estimate && <Breakdown estimate={estimate} />}
    </Popover>
  );
}

function Breakdown({ estimate }: { estimate: Estimate }): ReactElement {
  const colorOf = (index: number): string => `var(--chart-${index + 1})`;
  return (
    <>
      <h3>Its last prompt, in estimated tokens</h3>
      <div className={styles.shares}>
        {PARTS.map(([part], index) => (
          <span key={part} style={{ flexGrow: estimate[part], background: colorOf(index) }} />
        ))}
      </div>
      <dl>
        {PARTS.map(([part, label], index) => (
          <Figure key={part} label={label} value={estimate[part]} color={colorOf(index)} />
        ))}
      </dl>
    </>
  );
}

function Figure({
  label,
  value,
  color,
}: {
  label: string;
  value: number | string;
  color?: string;
}): ReactElement {
  return (
    <div>
      <dt>
        {color && <span style={{ background: color }} />}
        {label}
      </dt>
      <dd>{value.toLocaleString('en')}</dd>
    </div>
  );
}

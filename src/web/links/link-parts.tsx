// What every list of links has.
import { ChartColumn, Globe, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Link } from '../../common/operations/links.ts';
import { api, useAction } from '../api/index.ts';
import { askToConfirm, Badge, IconButton } from '../ui/index.ts';

const STATE_LABELS: Record<Exclude<Link['state'], 'active'>, string> = {
  expired: 'Expired',
  turned_off: 'Links are off',
  maker_lost_access: 'Maker lost access',
};

export function LinkIcon({ link }: { link: Link }): ReactElement {
  return link.chart ? <ChartColumn /> : <Globe />;
}

export function StateBadge({ link: { state } }: { link: Link }): ReactNode {
  return state !== 'active' && <Badge tone="warning">{STATE_LABELS[state]}</Badge>;
}

export function RevokeButton({ link }: { link: Link }): ReactElement {
  const revoke = useAction(api.links.revoke);
  const what = link.chart ? `the embed of “${link.chart.title}”` : `the link to “${link.resource.name}”`;

  async function askAndRevoke(): Promise<void> {
    const description = 'It stops working at once, for everyone who has it. This cannot be undone.';
    if (await askToConfirm({ title: `Revoke ${what}?`, description, confirmLabel: 'Revoke' }))
      revoke.mutate({ id: link.id });
  }

  return <IconButton size="sm" icon={X} label={`Revoke ${what}`} onClick={askAndRevoke} />;
}

import { Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useAction } from '../api/index.ts';
import { askToConfirm, Button } from '../ui/index.ts';
import { useEnvironment } from './use-environment.ts';

export function EnvironmentActions(): ReactNode {
  const environment = useEnvironment().data;
  const stopping = useAction(api.env.stop);

  async function stop(): Promise<void> {
    const isSure = await askToConfirm({
      title: 'Stop your environment?',
      description: 'Its shells and programs end. Your home and what you installed stay, and your runs go on.',
      confirmLabel: 'Stop',
    });
    if (isSure) stopping.mutate({});
  }

  return (
    environment?.state === 'running' && (
      <Button variant="ghost" icon={Power} loading={stopping.isPending} onClick={stop}>
        Stop
      </Button>
    )
  );
}

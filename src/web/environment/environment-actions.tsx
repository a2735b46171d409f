import { Ellipsis, Power, RotateCcw, Save } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useAction } from '../api/index.ts';
import { askToConfirm, Button, IconButton, Menu, MenuItem, toast } from '../ui/index.ts';
import { useEnvironment } from './use-environment.ts';

export function EnvironmentActions(): ReactNode {
  const environment = useEnvironment().data;
  const saving = useAction(api.env.save, {
    onSuccess: () =>
      toast('Environment saved', { description: 'Runs that you launch from now on start from it.' }),
  });
  const stopping = useAction(api.env.stop);
  const resetting = useAction(api.env.reset, {
    onSuccess: () => toast('Your system is the standard one again'),
  });

  async function stop(): Promise<void> {
    const isSure = await askToConfirm({
      title: 'Stop your environment?',
      description: 'Its shells and programs end. Your home and what you installed stay, and your runs go on.',
      confirmLabel: 'Stop',
    });
    if (isSure) stopping.mutate({});
  }

  async function reset(): Promise<void> {
    const isSure = await askToConfirm({
      title: 'Reset your environment?',
      description:
        'It stops, and all that you changed outside your home is deleted, saved or not. Your home stays, with its logins and ~/.local. Runs at work go on.',
      confirmLabel: 'Reset',
    });
    if (isSure) resetting.mutate({});
  }

  if (!environment) return null;
  const isRunning = environment.state === 'running';
  const mayReset = !environment.readOnly || environment.savedAt !== null;
  return (
    <>
      {!environment.readOnly && (
        <Button icon={Save} loading={saving.isPending} onClick={() => saving.mutate({})}>
          Save environment
        </Button>
      )}
      {(isRunning || mayReset) && (
        <Menu
          trigger={
            <IconButton icon={Ellipsis} label="More" loading={stopping.isPending || resetting.isPending} />
          }
        >
          {isRunning && (
            <MenuItem icon={Power} onSelect={stop}>
              Stop
            </MenuItem>
          )}
          {mayReset && (
            <MenuItem icon={RotateCcw} onSelect={reset}>
              Reset
            </MenuItem>
          )}
        </Menu>
      )}
    </>
  );
}

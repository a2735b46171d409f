// This browser's Web Push subscription. It is on only while the browser and the server both have it.
import { type UseMutationResult, useQuery } from '@tanstack/react-query';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { PushTarget } from '../../common/operations/push.ts';
import { api, keyOf, useAction } from '../api/index.ts';

export type PushState = 'on' | 'off' | 'blocked' | 'insecure' | 'unsupported';

export interface Push {
  state: PushState | undefined;
  turn: UseMutationResult<void, Error, boolean>;
}

export function usePush(): Push {
  const state = useQuery({ queryKey: [...keyOf(api.push.get), 'browser'], queryFn: readState }).data;
  const turn = useAction((on: boolean) => (on ? turnOn() : turnOff()), { invalidates: [api.push.get] });
  return { state, turn };
}

async function currentSubscription(): Promise<PushSubscription | null | undefined> {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
}

async function readState(): Promise<PushState> {
  if (!isSecureContext) return 'insecure';
  if (!('PushManager' in window && 'serviceWorker' in navigator)) return 'unsupported';
  if (Notification.permission === 'denied') return 'blocked';
  return (await currentSubscription()) && (await api.push.get({})).subscribed ? 'on' : 'off';
}

async function turnOn(): Promise<void> {
  // Safari asks only as the direct result of a press, so nothing may be awaited before this.
  if ((await Notification.requestPermission()) !== 'granted') return;
  const [{ publicKey }] = await Promise.all([
    api.push.get({}),
    navigator.serviceWorker.register('/service-worker.js'),
  ]);
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that is left over may have been ended by its service, or be for another server's key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: publicKey })
    .catch((cause: unknown) => {
      throw new AetherError(
        'unavailable',
        `The browser could not reach its push service: ${messageOf(cause)}.`,
        {
          remedy: 'Private windows have none, and some browsers turn theirs off in their privacy settings.',
        },
      );
    });
  const { endpoint, keys } = subscription.toJSON();
  await api.push.subscribe({ endpoint, keys } as PushTarget);
}

async function turnOff(): Promise<void> {
  await api.push.unsubscribe({});
  await (await currentSubscription())?.unsubscribe();
}

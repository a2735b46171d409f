import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { AetherError, messageOf } from '../../../common/errors.ts';
import type { Log } from '../log.ts';
import { type Bus, type Counters, createLocalBus, type SharedState } from './shared-state.ts';

const PREFIX = 'aether:';

const ADD_IN_WINDOW = `
  local total = redis.call('incrby', KEYS[1], ARGV[1])
  if redis.call('pttl', KEYS[1]) < 0 then redis.call('pexpire', KEYS[1], ARGV[2]) end
  return {total, redis.call('pttl', KEYS[1])}`;

export async function openRedis(url: string, log: Log): Promise<SharedState> {
  // Commands fail at once while Redis is away, but subscriptions wait for it to return.
  const commands = new Redis(url, { lazyConnect: true, enableOfflineQueue: false, commandTimeout: 2000 });
  const subscriptions = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  const clients = [commands, subscriptions];
  const close = (): void => {
    for (const client of clients) client.disconnect();
  };
  for (const client of clients)
    client.on('error', (err) => log.warn({ err: err.message }, 'Redis is unreachable'));

  await Promise.all(clients.map((client) => client.connect())).catch((cause: unknown) => {
    close();
    throw new AetherError('bad_config', `AETHER_REDIS_URL: cannot connect (${messageOf(cause)}).`, {
      remedy: 'Check that Redis is running there.',
    });
  });
  return { bus: busOn(commands, subscriptions, log), counters: countersOn(commands), close };
}

function busOn(commands: Redis, subscriptions: Redis, log: Log): Bus {
  const local = createLocalBus();
  const sender = randomUUID();
  const reportLoss = (err: unknown): void => log.debug({ err }, 'a hint was lost');

  subscriptions.on('message', (channel: string, text: string) => {
    if (!text.startsWith(sender)) local.publish(channel.slice(PREFIX.length), text.slice(sender.length));
  });

  return {
    publish(topic, message = ''): void {
      local.publish(topic, message);
      commands.publish(PREFIX + topic, sender + message).catch(reportLoss);
    },
    subscribe(topic, listener): () => void {
      if (!local.hasListeners(topic)) subscriptions.subscribe(PREFIX + topic).catch(reportLoss);
      const unsubscribe = local.subscribe(topic, listener);
      return () => {
        unsubscribe();
        if (!local.hasListeners(topic)) subscriptions.unsubscribe(PREFIX + topic).catch(reportLoss);
      };
    },
  };
}

function countersOn(commands: Redis): Counters {
  return {
    async add(key, amount, windowMs) {
      const answer = await commands
        .eval(ADD_IN_WINDOW, 1, PREFIX + key, amount, windowMs)
        .catch((cause: unknown) => {
          throw new AetherError('unavailable', 'The server cannot reach Redis.', {
            remedy: 'Try again shortly.',
            cause,
          });
        });
      const [total, resetsInMs] = answer as [number, number];
      return { total, resetsInMs };
    },
  };
}

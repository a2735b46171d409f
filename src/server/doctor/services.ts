import { type Config, reachBucket, reachRedis, reachStore } from '../platform/index.ts';
import { ok, type Verdict } from './finding.ts';

/** A check for each service that the settings name. It throws what a start would. */
export function serviceChecks(config: Config): Record<string, () => Promise<Verdict>> {
  const { databaseUrl, redisUrl, storageBackend } = config;
  const answering = (reach: () => Promise<void>) => () => reach().then(() => ok('It answers.'));
  return {
    ...(databaseUrl && { PostgreSQL: answering(() => reachStore(databaseUrl)) }),
    ...(redisUrl && { Redis: answering(() => reachRedis(redisUrl)) }),
    ...(storageBackend === 's3' && { S3: answering(() => reachBucket(config)) }),
  };
}

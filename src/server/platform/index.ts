export { type Config, type ConfigOptions, isHostOrRange, loadConfig, STORE_FILE } from './config.ts';
export { isOutage, Outage, publicError } from './failures.ts';
export { createApp } from './http/app.ts';
export { arrivalOf, type Peer } from './http/arrival.ts';
export { limitedBody, readJsonObject } from './http/body.ts';
export { readCertificate } from './http/certificate.ts';
export { SESSION_COOKIE, secretOf } from './http/credentials.ts';
export { createListener } from './http/listener.ts';
export type { HttpEnv } from './http/rest.ts';
export { type Job, queueJob } from './jobs.ts';
export { rotateKey } from './key-rotation.ts';
export type { Lease } from './leases.ts';
export type { Module } from './module.ts';
export { RESTORING, refuseIfNoData, whileStopped, withStore } from './offline.ts';
export {
  ACCESS_TOPIC,
  type AuditRecord,
  type Caller,
  type Gate,
  MEMBER,
  may,
  type Need,
  ORG_ADMIN,
  PLATFORM_ADMIN,
  type ResourceNeed,
  type Standing,
} from './operations/gate.ts';
export {
  type Answer,
  type Call,
  type Effect,
  type FileAnswer,
  type Handler,
  implement,
  implementPublic,
  type PublicCall,
} from './operations/handler.ts';
export { parseInput } from './operations/input.ts';
export { Registry } from './operations/registry.ts';

export { originOfSlug, slugOfHost } from './org-hosts.ts';
export { boundedAnswer, guardedFetch } from './outbound-fetch.ts';
export type { Author } from './outbound-guard.ts';
export { openPlatform, type Platform, type PlatformOptions } from './platform.ts';
export { reachBucket, reachRedis, reachStore } from './reaching.ts';
export { digestOf, FINGERPRINT_SETTING, fingerprintOf, keyFilesOf, newSecret, wrongKey } from './secrets.ts';
export { readSetting, writeSettings } from './server-settings.ts';
export { type RateLimit, spend } from './shared-state/rate-limit.ts';
export type { Bus } from './shared-state/shared-state.ts';
export type { Channel, Connection, Session } from './socket/channel.ts';
export { serveSockets } from './socket/sockets.ts';
export { areBlobsInS3, moveBlobsToS3 } from './storage.ts';
export { type Migration, ownedBy, primary, replaceTable, required } from './store/migrations.ts';
export { moveOf, noteMove, refuseWrongCopy } from './store/moves.ts';
export {
  cursorOf,
  inOrder,
  newestFirst,
  offsetOf,
  type Page,
  type PageOrder,
  type PageRequest,
  pageOf,
  readPage,
} from './store/paging.ts';
export { afterCommit, isDuplicate, type Store, type Transactor } from './store/store.ts';
export type { Db, Tables, Tx } from './store/tables.ts';
export { holdsWord, isIndexable, type TextIndex, tablesOfData } from './store/text-index.ts';
export { DAY, HOUR, iso, MINUTE } from './time.ts';
export { waitUntil } from './waiting.ts';

// Which kind of storage holds an installation's blobs. The store remembers, so that no server starts without them.
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { BlobCache } from './blob-cache.ts';
import { type Blobs, keysUnder, openLocalBlobs } from './blobs.ts';
import type { Config } from './config.ts';
import type { Bucket } from './s3-blobs.ts';
import { storedValue, storeValue } from './store/settings.ts';
import type { Store } from './store/store.ts';
import type { Db } from './store/tables.ts';
import type { Clock } from './time.ts';

/** Its value is the mark of their bucket. */
const IN_S3 = 'blobs-are-in-s3';

function blobDirOf({ dataDir }: Config): string {
  return join(dataDir, 'blobs');
}

export async function areBlobsInS3(db: Db): Promise<boolean> {
  return (await storedValue(db, IN_S3)) !== undefined;
}

async function adopt(db: Db, bucket: Bucket): Promise<void> {
  const mark = newId();
  await bucket.mark(mark);
  await storeValue(db, IN_S3, mark);
}

/** Gives how many. Doing it again is harmless. */
export async function moveBlobsToS3(config: Config, db: Db): Promise<number> {
  const bucket = await (await import('./s3-blobs.ts')).openBucket(config);
  const keys = await keysUnder(blobDirOf(config));
  const copy = (key: string): Promise<void> => bucket.put(key, join(blobDirOf(config), key));
  await Readable.from(keys).forEach(copy, { concurrency: 8 });
  await adopt(db, bucket);
  return keys.length;
}

/** `ownDir` is for this server alone. */
export async function openBlobs(config: Config, store: Store, ownDir: string, now: Clock): Promise<Blobs> {
  const scratchDir = join(ownDir, 'scratch');
  const mark = await storedValue(store.db, IN_S3);
  if (config.storageBackend === 'local') {
    if (!mark) return openLocalBlobs(blobDirOf(config), scratchDir);
    throw new AetherError('bad_config', "This installation's files are in S3.", {
      remedy: 'Set AETHER_STORAGE_BACKEND=s3, with its bucket.',
    });
  }
  if (!mark && (await keysUnder(blobDirOf(config))).length > 0) {
    throw new AetherError(
      'bad_config',
      "AETHER_STORAGE_BACKEND: this installation's files are not in S3 yet.",
      {
        remedy: 'Move them with `aether migrate-store`.',
      },
    );
  }
  const { blobsIn, openBucket } = await import('./s3-blobs.ts');
  const bucket = await openBucket(config);
  if (!mark) await adopt(store.db, bucket);
  else if (!(await bucket.hasMark(mark))) {
    throw new AetherError(
      'bad_config',
      "AETHER_S3_BUCKET: this is not the bucket with this installation's files.",
      {
        remedy: 'Name that one, or copy all of it into this one first.',
      },
    );
  }
  const root = join(ownDir, 'blob-cache');
  const files = await openLocalBlobs(root, scratchDir);
  return blobsIn(bucket, await new BlobCache({ files, root, maxBytes: config.s3CacheSize, now }).open());
}

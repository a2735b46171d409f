// Blobs in an S3 bucket. Workers read files, so each server keeps those in use on its own disk.
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadBucketCommand,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { BlobCache } from './blob-cache.ts';
import { type Blobs, checkedKey, writeThrough } from './blobs.ts';
import type { Config } from './config.ts';
import { Outage } from './failures.ts';

/** S3 takes 10,000 parts, so this allows a blob of 160 GiB. */
const PART_BYTES = 16 * 1024 ** 2;

const MARKS = 'installations';

export interface Bucket {
  put(key: string, path: string): Promise<void>;
  get(key: string): Promise<Readable>;
  remove(key: string): Promise<void>;
  /** Leaves a small object, by which the bucket is known again. */
  mark(id: string): Promise<void>;
  hasMark(id: string): Promise<boolean>;
}

export async function openBucket(config: Config): Promise<Bucket> {
  const {
    s3Bucket: Bucket,
    s3Endpoint: endpoint,
    s3AccessKey: accessKeyId,
    s3SecretKey: secretAccessKey,
  } = config;
  if (!Bucket) throw new AetherError('bad_config', 'AETHER_S3_BUCKET: is needed for the s3 backend.');
  // The SDK is bundled, so its notice about its own future on Node 20 is nothing for an operator to act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const client = new S3Client({
    region: config.s3Region,
    endpoint,
    forcePathStyle: endpoint !== undefined,
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined,
    // Not every S3 server knows the checksums that Amazon's own asks for.
    requestChecksumCalculation: endpoint ? 'WHEN_REQUIRED' : undefined,
    requestHandler: { connectionTimeout: 5000, socketTimeout: 30_000 },
  });
  await client.send(new HeadBucketCommand({ Bucket })).catch((cause: unknown) => {
    throw new AetherError('bad_config', `AETHER_S3_BUCKET: cannot use it (${reasonOf(cause)}).`, {
      remedy: 'Check that it exists, and the endpoint, region and keys.',
    });
  });
  return {
    async put(key, path): Promise<void> {
      const params = { Bucket, Key: checkedKey(key), Body: createReadStream(path) };
      await new Upload({ client, params, partSize: PART_BYTES }).done().catch(asOutage);
    },
    async get(key): Promise<Readable> {
      const { Body } = await client
        .send(new GetObjectCommand({ Bucket, Key: checkedKey(key) }))
        .catch(asOutage);
      return Body as Readable;
    },
    async mark(id): Promise<void> {
      await client.send(new PutObjectCommand({ Bucket, Key: `${MARKS}/${id}`, Body: id })).catch(asOutage);
    },
    hasMark: (id) =>
      client.send(new GetObjectCommand({ Bucket, Key: `${MARKS}/${id}` })).then(
        ({ Body }) => Boolean((Body as Readable).resume()),
        (cause: unknown) => (cause instanceof NoSuchKey ? false : asOutage(cause)),
      ),
    async remove(key): Promise<void> {
      await client.send(new DeleteObjectCommand({ Bucket, Key: checkedKey(key) })).catch(asOutage);
    },
  };
}

/** An answer to HEAD has a status, and no message. */
function reasonOf(cause: unknown): string {
  const status = (cause as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
  return status ? `status ${status}` : messageOf(cause);
}

function asOutage(cause: unknown): never {
  if (cause instanceof NoSuchKey) throw cause;
  throw new Outage('The server cannot reach its file storage just now.', {
    remedy: 'Try again shortly. If this lasts, check the S3 service.',
    cause,
  });
}

export function blobsIn(bucket: Bucket, cache: BlobCache): Blobs {
  const blobs: Blobs = {
    scratchPath: cache.scratchPath,
    async adopt(key, scratchPath): Promise<void> {
      await bucket.put(key, scratchPath);
      await cache.adopt(key, scratchPath);
    },
    write: (key, bytes) => writeThrough(blobs, key, bytes),
    localPath: (key) => cache.pathOf(key, () => bucket.get(key)),
    async remove(key): Promise<void> {
      await bucket.remove(key);
      await cache.remove(key);
    },
  };
  return blobs;
}

import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Attachment } from '../../common/operations/attachments.ts';
import { HOUR, iso, type Platform, type Tx } from '../platform/index.ts';
import { requireImageName } from './images.ts';

const MAX_PER_RESOURCE = 1000;

/** Stored, but nobody's yet. Unless it is attached, it is collected. */
export interface StagedImage {
  id: string;
  name: string;
}

/** Images that belong to a resource. The caller's permission is the operation's to check. */
export class Attachments {
  readonly #platform: Platform;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  refuseTooLarge(byteSize: number): void {
    const maxBytes = this.#platform.config.maxAttachmentBytes;
    if (byteSize <= maxBytes) return;
    throw new AetherError('too_large', `An image may have at most ${formatBytes(maxBytes)}.`, {
      remedy: 'Make it smaller, or ask an admin to raise AETHER_MAX_ATTACHMENT_BYTES.',
      details: { maxBytes },
    });
  }

  async stage(bytes: Buffer): Promise<StagedImage> {
    const { store, blobs, now } = this.#platform;
    const name = requireImageName(bytes);
    const row = { id: newId(), name, byte_size: bytes.length, created_at: now(), held_until: now() + HOUR };
    await store.transact((tx) => tx.insertInto('attachments').values(row).execute());
    await blobs.write(keyOf(row.id), Readable.from([bytes]));
    return { id: row.id, name };
  }

  /** An image that the resource has already is not added again. */
  async attach(tx: Tx, resourceId: string, images: StagedImage[]): Promise<void> {
    if (images.length === 0) return;
    await this.#platform.store.lock(tx, `attachments:${resourceId}`);
    const rows = await tx
      .selectFrom('attachments')
      .select('name')
      .where('resource_id', '=', resourceId)
      .execute();
    const names = new Set(rows.map(({ name }) => name));
    for (const { id, name } of images) {
      const resource_id = names.has(name) ? null : resourceId;
      await tx.updateTable('attachments').set({ resource_id, held_until: 0 }).where('id', '=', id).execute();
      names.add(name);
    }
    if (names.size > MAX_PER_RESOURCE) {
      throw new AetherError('too_large', `A notebook or document holds at most ${MAX_PER_RESOURCE} images.`, {
        remedy: 'Remove some with `aether attachments delete`.',
      });
    }
  }

  async list(resourceId: string): Promise<Attachment[]> {
    const rows = await this.#platform.store.db
      .selectFrom('attachments')
      .selectAll()
      .where('resource_id', '=', resourceId)
      .orderBy('id')
      .execute();
    return rows.map((row) => ({ name: row.name, byteSize: row.byte_size, createdAt: iso(row.created_at) }));
  }

  async read(resourceId: string, name: string): Promise<Buffer | undefined> {
    const { store, blobs } = this.#platform;
    const row = await store.db
      .selectFrom('attachments')
      .select('id')
      .where((where) => where.and({ resource_id: resourceId, name }))
      .executeTakeFirst();
    return row && readFile(await blobs.localPath(keyOf(row.id)));
  }

  /** Removes the images that belong to nothing. */
  async collect(): Promise<void> {
    const { store, blobs, now } = this.#platform;
    const rows = await store.db
      .selectFrom('attachments')
      .select('id')
      .where('resource_id', 'is', null)
      .where('held_until', '<=', now())
      .execute();
    for (const { id } of rows) {
      await blobs.remove(keyOf(id));
      await store.transact((tx) => tx.deleteFrom('attachments').where('id', '=', id).execute());
    }
  }
}

function keyOf(id: string): string {
  return `attachments/${id}`;
}

// Which prose a decision led to. The server and the browser each work this out from their own copy of the text.

export const LINK_STATES = ['pending', 'linked', 'empty', 'orphaned'] as const;
export type LinkState = (typeof LINK_STATES)[number];

/** A top-level block as it was when it was linked. This is stored. */
export interface Target {
  id: string;
  digest: string;
  /** Whether no other block said the same, so that the digest alone can find it again. */
  unique: boolean;
  excerpt: string;
}

export interface Found {
  /** The block that it is now; null if none can be told to be. */
  blockId: string | null;
  edited: boolean;
}

/** A document's top-level blocks. Digests cost time, so each is asked for only when it matters. */
export interface Blocks {
  digestOf(id: string): string | undefined;
  idsWith(digest: string): string[];
}

export function blocksOf<Block>(byId: Map<string, Block>, digestOf: (block: Block) => string): Blocks {
  let byDigest: Map<string, string[]> | undefined;
  return {
    digestOf(id) {
      const block = byId.get(id);
      return block === undefined ? undefined : digestOf(block);
    },
    idsWith(digest) {
      byDigest ??= groupByDigest(byId, digestOf);
      return byDigest.get(digest) ?? [];
    },
  };
}

function groupByDigest<Block>(
  byId: Map<string, Block>,
  digestOf: (block: Block) => string,
): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const [id, block] of byId) {
    const digest = digestOf(block);
    const group = groups.get(digest);
    if (group) group.push(id);
    else groups.set(digest, [id]);
  }
  return groups;
}

/** The text counts for more than the id, which stays with the first half when Enter is pressed before the text. */
export function findTarget(target: Target, blocks: Blocks): Found {
  const digest = blocks.digestOf(target.id);
  if (digest === target.digest) return { blockId: target.id, edited: false };
  const [same, rival] = target.unique ? blocks.idsWith(target.digest) : [];
  if (same !== undefined && rival === undefined) return { blockId: same, edited: false };
  return digest === undefined ? { blockId: null, edited: false } : { blockId: target.id, edited: true };
}

/** Null stands for a decision that nobody has looked at yet. */
export function linkStateOf(found: Found[] | null): LinkState {
  if (found === null) return 'pending';
  if (found.length === 0) return 'empty';
  return found.some(({ blockId }) => blockId !== null) ? 'linked' : 'orphaned';
}

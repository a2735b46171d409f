import type * as Y from 'yjs';
import { attachmentsNamedIn } from '../../common/attachments.ts';
import { CONTENT } from '../../common/documents/format.ts';
import { AetherError } from '../../common/errors.ts';
import type { OutputOf } from '../../common/operations/contract.ts';
import { operations } from '../../common/operations/index.ts';
import type { PageOfType } from '../../common/operations/visits.ts';
import { blocksWithUnsignedQuestions } from '../documents/index.ts';
import { latestPins } from '../evidence/index.ts';
import { leadsInside } from './addresses.ts';
import type { Exhibits } from './exhibits.ts';
import type { Parts } from './parts.ts';
import type { Shown, Source, Visit } from './source.ts';

type Attributes = Record<string, unknown>;

type NodeJson = {
  type: string;
  attrs?: Attributes;
  marks?: { attrs?: Attributes }[];
  content?: NodeJson[];
};

export function documentSource({ platform, rooms, registry }: Parts, exhibits: Exhibits): Source {
  /** Until its next edit, so that visitors cannot keep the server busy reading a long document. */
  const known = new WeakMap<Y.Doc, { key?: string; blocks?: NodeJson[] }>();

  /** Only evidence whose card is in the text. */
  async function evidenceOf({ link }: Visit, only?: string): Promise<(Shown & { title: string })[]> {
    const pins = await latestPins(platform.store.db, link.resource_id, only);
    if (pins.length === 0) return [];
    const carded = await rooms.read(link.resource_id, (doc) => attributesIn(doc, 'evidence', 'ref'));
    return pins
      .filter(({ evidence_id }) => carded.includes(evidence_id))
      .map((pin) => ({
        partId: pin.evidence_id,
        resultId: pin.result_id,
        title: pin.title,
        view: pin.view,
        chart: JSON.parse(pin.chart),
        pivot: JSON.parse(pin.pivot),
      }));
  }

  async function blocksOf({ link, maker, call }: Visit, evidenceIds: string[]): Promise<NodeJson[]> {
    const { list } = operations.questions;
    const asked = (await registry.invoke(list, { id: link.resource_id }, maker, call)) as OutputOf<
      typeof list
    >;
    const scope = { origin: call.origin, evidenceIds };
    const key = JSON.stringify([asked.items, scope]);
    const kept = await rooms.read(link.resource_id, (doc) => {
      if (!known.has(doc)) {
        known.set(doc, {});
        doc.once('update', () => known.delete(doc));
      }
      return known.get(doc) ?? {};
    });
    if (kept.blocks && kept.key === key) return kept.blocks;
    const nodes = await blocksWithUnsignedQuestions(rooms, link.resource_id, asked.items);
    const blocks = nodes.map((node) => forVisitors(node.toJSON(), scope));
    Object.assign(kept, { key, blocks });
    return blocks;
  }

  return {
    async page(visit) {
      const evidence: PageOfType<'document'>['evidence'] = [];
      for (const shown of await evidenceOf(visit)) {
        const result = await exhibits.describe(visit, shown);
        if (result) evidence.push({ id: shown.partId, title: shown.title, result });
      }
      const blocks = await blocksOf(
        visit,
        evidence.map(({ id }) => id),
      );
      return { type: 'document', name: visit.link.name, blocks, evidence };
    },
    shown: async (visit, partId, resultId) =>
      (await evidenceOf(visit, partId)).find((shown) => shown.resultId === resultId),
    async images({ link }) {
      const addresses = await rooms.read(link.resource_id, (doc) => attributesIn(doc, 'image', 'src'));
      return attachmentsNamedIn(addresses.map((src) => `](${src}`));
    },
    async prepare({ input }) {
      if (input.chart === undefined) return undefined;
      throw new AetherError(
        'invalid_input',
        "chart: only a notebook's or a dashboard's chart can be embedded.",
      );
    },
  };
}

function attributesIn(doc: Y.Doc, nodeName: string, attribute: string): string[] {
  const nodes = doc
    .getXmlFragment(CONTENT)
    .createTreeWalker((node) => (node as Y.XmlElement).nodeName === nodeName);
  return [...nodes].map((node) => (node as Y.XmlElement).getAttribute(attribute) as string);
}

/** Without the cards of other documents' records, and without addresses inside the app. */
function forVisitors(node: NodeJson, scope: { origin: string; evidenceIds: string[] }): NodeJson {
  const isInside = (href: unknown): boolean => typeof href === 'string' && leadsInside(href, scope.origin);
  const { id: _id, ...attrs } = node.attrs ?? {};
  const isForeignCard = typeof attrs.ref === 'string' && !scope.evidenceIds.includes(attrs.ref);
  if (isForeignCard || isInside(attrs.href)) return { type: 'paragraph' };
  if (isInside(attrs.src)) attrs.src = '';
  if (isInside((attrs.link as Attributes | null | undefined)?.href)) attrs.link = null;
  return {
    ...node,
    attrs: node.attrs && attrs,
    marks: node.marks?.filter((mark) => !isInside(mark.attrs?.href)),
    content: node.content?.map((child) => forVisitors(child, scope)),
  };
}

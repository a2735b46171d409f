import type { Group } from '../../../common/operations/groups.ts';
import type { Resource, SharingState, Subject } from '../../../common/operations/resources.ts';
import type { Db } from '../../platform/index.ts';
import { listGroups } from '../accounts/groups.ts';
import { actionsOf, PRECEDENCE, type Viewer } from '../rule.ts';
import type { Holder, Holders } from './holders.ts';
import { pathTo } from './listing.ts';

/** Everyone that an entry can name, by id, each with the members whom that reaches. */
export type Subjects = Map<string, { subject: Subject; memberIds: Set<string> }>;

export async function subjectsOf(db: Db, orgId: string, holders: Holders): Promise<Subjects> {
  const ofGroup = ({ id, name, source, memberIds }: Group): [Subject, string[]] => [
    { id, name, kind: source === 'system' ? 'everyone' : 'group' },
    memberIds,
  ];
  const ofMember = ({ member: { id, name } }: Holder): [Subject, string[]] => [
    { id, name, kind: 'member' },
    [id],
  ];
  const all = [...(await listGroups(db, orgId)).map(ofGroup), ...[...holders.values()].map(ofMember)];
  return new Map(all.map(([subject, memberIds]) => [subject.id, { subject, memberIds: new Set(memberIds) }]));
}

/** A resource's own entries, and for each person who ends up with access, the entries that decide it. */
export async function describeSharing(
  db: Db,
  viewer: Viewer,
  resource: Resource,
  holders: Holders,
): Promise<SharingState> {
  const subjects = await subjectsOf(db, viewer.orgId, holders);
  const nearestFirst = (await pathTo(db, viewer, resource.id)).reverse();
  const rows = await db
    .selectFrom('resource_ancestors')
    .innerJoin('grants', 'grants.resource_id', 'ancestor_id')
    .select(['depth', 'subject_id', 'actions'])
    .where('resource_ancestors.resource_id', '=', resource.id)
    .execute();
  const entries = rows.flatMap(({ subject_id, ...row }) => {
    const named = subjects.get(subject_id);
    return named ? [{ ...row, ...named }] : [];
  });
  const isOwner = (id: string): boolean => id === resource.owner.id;

  function via({ member, depth, precedence }: Holder): SharingState['people'][number]['via'] {
    if (isOwner(member.id) || depth === null)
      return { subjects: [], inherited: !isOwner(member.id), parentName: null };
    const decide = entries.filter(
      (entry) =>
        entry.depth === depth &&
        PRECEDENCE[entry.subject.kind] === precedence &&
        entry.memberIds.has(member.id),
    );
    return {
      subjects: decide.map((entry) => entry.subject),
      inherited: depth > 0,
      parentName: nearestFirst[depth - 1]?.name ?? null,
    };
  }

  return {
    entries: entries
      .filter((entry) => entry.depth === 0 && !isOwner(entry.subject.id))
      .map(({ subject, actions }) => ({ subject, actions: actionsOf(actions, resource.type) }))
      .sort(
        (a, b) =>
          PRECEDENCE[b.subject.kind] - PRECEDENCE[a.subject.kind] ||
          a.subject.name.localeCompare(b.subject.name),
      ),
    people: [...holders.values()]
      .filter((holder) => holder.actions.includes('view'))
      .map((holder) => ({ member: holder.member, actions: holder.actions, via: via(holder) }))
      .sort(
        (a, b) =>
          Number(isOwner(b.member.id)) - Number(isOwner(a.member.id)) ||
          a.member.name.localeCompare(b.member.name),
      ),
  };
}

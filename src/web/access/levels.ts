import {
  type Action,
  actionsOfType,
  PERSONAL_ACTIONS,
  PRESETS,
  type Preset,
  type ResourceType,
} from '../../common/access/actions.ts';
import type { Person } from '../../common/operations/fields.ts';
import type { Resource, SharingChange, SharingState } from '../../common/operations/resources.ts';

export const NO_ACCESS: Preset = { label: 'No access', actions: [] };

export interface Narrowing {
  member: Person;
  before: Action[];
  after: Action[];
}

function spoken(action: string): string {
  return action.replaceAll('_', ' ');
}

/** The name of the preset that these actions amount to on a type, or else the actions themselves. */
export function levelOf(type: ResourceType, actions: readonly Action[]): string {
  const relevant = (all: readonly Action[]): string =>
    actionsOfType(type)
      .filter((action) => all.includes(action))
      .join(', ');
  const held = relevant(actions);
  const levels = [NO_ACCESS, ...PRESETS[type], { label: 'Full access', actions: actionsOfType(type) }];
  return levels.find((level) => relevant(level.actions) === held)?.label ?? `Can ${spoken(held)}`;
}

export function explainActions(actions: readonly Action[]): string {
  if (actions.length === 0) return 'Overrides access from elsewhere';
  if (actions.at(-1) === 'view_with_data') return 'Sees its data without access to its sources';
  return `May ${new Intl.ListFormat('en').format(actions.map(spoken))}`;
}

export function opensHome(actions: readonly Action[]): boolean {
  return actions.some((action) => PERSONAL_ACTIONS.includes(action));
}

/** Nobody grants more than they hold, and only the owner grants what opens their home. */
export function grantablePresets(resource: Resource, myId: string): Preset[] {
  const isOwner = resource.owner.id === myId;
  const presets = PRESETS[resource.type].filter(
    ({ actions }) =>
      actions.every((action) => resource.actions.includes(action)) && (isOwner || !opensHome(actions)),
  );
  return [...presets, NO_ACCESS];
}

/** The change, and an entry of their own for each person it would narrow, with what they had and would get. */
export function keepingAccess(change: SharingChange, narrowed: readonly Narrowing[]): SharingChange[] {
  const kept = narrowed.map(({ member, before, after }) => ({
    subjectId: member.id,
    actions: [...new Set([...before, ...after])],
  }));
  return kept.some(({ subjectId }) => subjectId === change.subjectId) ? kept : [change, ...kept];
}

/** Why someone has the access that they have. */
export function reasonFor({
  subjects,
  inherited,
  parentName,
}: SharingState['people'][number]['via']): string {
  if (subjects.length === 0) return inherited ? 'Can view what it is about' : 'Owner';
  const groups = subjects.filter((subject) => subject.kind !== 'member').map((subject) => subject.name);
  const entry = groups.length > 0 ? `Through ${new Intl.ListFormat('en').format(groups)}` : 'Added by name';
  if (!inherited) return entry;
  return `${entry}, on ${parentName === null ? 'something this is inside' : `“${parentName}”`}`;
}

import type { Person } from '../../common/operations/fields.ts';
import type { Group } from '../../common/operations/groups.ts';
import type { Subject } from '../../common/operations/resources.ts';
import { countOf } from '../../common/words.ts';
import { api, useApi } from '../api/index.ts';

export interface DescribedSubject extends Subject {
  description: string;
}

export function memberSubject({ id, name, email }: Person): DescribedSubject {
  return { id, name, kind: 'member', description: email };
}

export function groupSubject({ id, name, source, memberIds }: Group): DescribedSubject {
  if (source === 'system') return { id, name, kind: 'everyone', description: 'Every member of the org' };
  return {
    id,
    name,
    kind: 'group',
    description: countOf(memberIds.length, 'member'),
  };
}

/** Every group and member that something can be shared with. */
export function useSubjects(): DescribedSubject[] {
  const groups = useApi(api.groups.list, {}).data?.items ?? [];
  const members = useApi(api.members.list, {}).data?.items ?? [];
  return [...groups.map(groupSubject), ...members.map(memberSubject)];
}

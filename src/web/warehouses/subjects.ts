import { api, useApi } from '../api/index.ts';

export interface Subject {
  id: string;
  name: string;
  /** Tells apart members of one name. */
  label: string;
}

/** Who can be granted a table: the groups, Everyone first, and the members. */
export function useSubjects(): { groups: Subject[]; members: Subject[] } {
  const groups = useApi(api.groups.list, {}).data?.items ?? [];
  const members = useApi(api.members.list, {}).data?.items ?? [];
  return {
    groups: groups
      .toSorted((a, b) => Number(b.source === 'system') - Number(a.source === 'system'))
      .map(({ id, name }) => ({ id, name, label: name })),
    members: members.map(({ id, name, email }) => ({ id, name, label: `${name} (${email})` })),
  };
}

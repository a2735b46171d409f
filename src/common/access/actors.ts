/** Who did something: a member, or "Planner, for NAME". */
export function actorName(member: string, via: string | undefined): string {
  return via ? `${via}, for ${member}` : member;
}

// Two people's edits to one task, or to a mission's settings.

export function changedFields<Fields extends object>(from: Fields, to: Fields): (keyof Fields)[] {
  const keys = Object.keys(from) as (keyof Fields)[];
  return keys.filter((key) => JSON.stringify(from[key]) !== JSON.stringify(to[key]));
}

export function withFields<Fields extends object>(
  into: Fields,
  from: Fields,
  keys: (keyof Fields)[],
): Fields {
  return { ...into, ...Object.fromEntries(keys.map((key) => [key, from[key]])) };
}

/** My changes since `base`, on top of theirs. `contested` are the fields that we each changed in our own way. */
export function mergeEdits<Fields extends object>(
  base: Fields,
  mine: Fields,
  theirs: Fields,
): { merged: Fields; contested: (keyof Fields)[] } {
  const changed = changedFields(base, mine);
  const contested = changed.filter(
    (key) => changedFields(base, theirs).includes(key) && changedFields(mine, theirs).includes(key),
  );
  return { merged: withFields(theirs, mine, changed), contested };
}

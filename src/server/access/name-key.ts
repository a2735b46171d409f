/** A name as it is searched, sorted and compared. Done here because SQLite lowers only ASCII. */
export function nameKey(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

import { parsePatch } from 'diff';

export interface DiffLine {
  kind: 'file' | 'hunk' | 'added' | 'removed' | 'same' | 'note';
  text: string;
  /** Its numbers in the old and the new file, where the diff says. */
  before?: number;
  after?: number;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', '\\': 'note' };

/** A unified diff, or just lines with `+` and `-`. Null if it changes nothing, or a hunk is not as long as it says. */
export function diffLinesOf(source: string): DiffLine[] | null {
  const lines = /^@@ -\d/m.test(source) ? numbered(source) : source.split('\n').map(sketched);
  return lines.some(({ kind }) => kind === 'added' || kind === 'removed') ? lines : null;
}

function sketched(line: string): DiffLine {
  if (/^(?:---|\+\+\+) [\w"/.]/.test(line)) return { kind: 'file', text: line };
  if (line.startsWith('@@')) return { kind: 'hunk', text: line };
  return /^[-+ ]/.test(line) ? signed(line) : { kind: 'same', text: line };
}

function signed(line: string): DiffLine {
  return { kind: KINDS[line.charAt(0)] ?? 'same', text: line.slice(1) };
}

function numbered(source: string): DiffLine[] {
  let files: ReturnType<typeof parsePatch>;
  try {
    files = parsePatch(source);
  } catch {
    return [];
  }
  const headers = source.match(/^@@ -\d.*/gm) ?? [];
  const lines: DiffLine[] = [];
  for (const { oldFileName, newFileName, hunks } of files) {
    const names = [oldFileName, newFileName].flatMap((name) =>
      name && name !== '/dev/null' ? name.replace(/^[ab]\//, '') : [],
    );
    if (names.length > 0) lines.push({ kind: 'file', text: [...new Set(names)].join(' → ') });
    for (const hunk of hunks) {
      let [before, after] = [hunk.oldStart, hunk.newStart];
      lines.push({ kind: 'hunk', text: headers.shift() ?? '' });
      for (const line of hunk.lines.map(signed)) {
        if (line.kind === 'same' || line.kind === 'removed') line.before = before++;
        if (line.kind === 'same' || line.kind === 'added') line.after = after++;
        lines.push(line);
      }
    }
  }
  // The parser passes over what stands before the first file, such as a commit's message.
  const preamble = source.slice(0, source.search(/^(?:diff |--- |Index: |@@ )/m)).trimEnd();
  return preamble ? [{ kind: 'note', text: preamble }, ...lines] : lines;
}

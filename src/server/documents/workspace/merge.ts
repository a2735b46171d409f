import type { Conflict, Side } from '../../../common/operations/document-files.ts';
import { matchInOrder } from '../blocks/align.ts';

interface Texts {
  base: string;
  document: string;
  file: string;
}

/**
 * A three-way merge by lines, as git makes it, with LF line ends. Where both sides changed the same lines
 * differently, it takes those of `keep` and reports a conflict.
 */
export function mergeTexts(texts: Texts, keep: Side): { merged: string; conflicts: Conflict[] } {
  const [base, ours, theirs] = [linesOf(texts.base), linesOf(texts.document), linesOf(texts.file)];
  const inOurs = [...matchInOrder(ours, base), ours.length];
  const inTheirs = [...matchInOrder(theirs, base), theirs.length];
  const conflicts: Conflict[] = [];
  let merged = '';
  let [baseAt, oursAt, theirsAt] = [0, 0, 0];
  for (const [index, oursEnd] of inOurs.entries()) {
    const theirsEnd = inTheirs[index];
    if (oursEnd === undefined || theirsEnd === undefined) continue;
    const was = base.slice(baseAt, index).join('');
    const sides = {
      document: ours.slice(oursAt, oursEnd).join(''),
      file: theirs.slice(theirsAt, theirsEnd).join(''),
    };
    if (sides.document === was) merged += sides.file;
    else if (sides.file === was || sides.file === sides.document) merged += sides.document;
    else {
      conflicts.push(sides);
      merged += keep === 'both' ? bothOf(sides) : sides[keep];
    }
    merged += base[index] ?? '';
    [baseAt, oursAt, theirsAt] = [index + 1, oursEnd + 1, theirsEnd + 1];
  }
  return { merged, conflicts };
}

/** Items and rows go on in their list or table. Other text gets a blank line, or two paragraphs would become one. */
function bothOf({ document, file }: Conflict): string {
  const continues = [document, file].every((text) => /^\s*([-+*] |\d+[.)] |\|)/.test(text));
  return document + (continues ? '' : '\n') + file;
}

function linesOf(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => `${line}\n`);
}

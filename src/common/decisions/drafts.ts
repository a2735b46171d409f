// The answer that a team is still working on. It lives in the document's room, so that it merges and survives like
// any typing. It has no authority: a decision is a row, which only submitting writes.
import { simpleDiffStringWithCursor } from 'lib0/diff';
import * as Y from 'yjs';
import { AetherError } from '../errors.ts';
import type { Answer, Choosable } from './answers.ts';
import { MAX_ANSWER_LENGTH, MAX_OPTIONS } from './limits.ts';

/**
 * `text` is a Y.Text. A single choice is one index under `choice`, so that of two made at once only one stands.
 * Several choices are each `true` under their index.
 */
export type Draft = Y.Map<Y.Text | number | boolean>;

/** Two people may each fill the box at once. */
const MAX_MERGED_LENGTH = 2 * MAX_ANSWER_LENGTH;

export function draftsOf(doc: Y.Doc): Y.Map<Draft> {
  return doc.getMap('drafts');
}

export function textOf(draft: Draft | undefined): Y.Text | undefined {
  return draft?.get('text') as Y.Text | undefined;
}

/** The server makes a draft along with its question, since of two made at once one would be lost. */
export function ensureDraft(doc: Y.Doc, questionId: string): Draft {
  const draft = draftsOf(doc).get(questionId) ?? draftsOf(doc).set(questionId, new Y.Map() as Draft);
  if (!draft.has('text')) draft.set('text', new Y.Text());
  return draft;
}

export function readDraft(doc: Y.Doc, { id, kind, options }: Choosable): Answer {
  const draft = draftsOf(doc).get(id);
  const isChosen = (index: number): boolean =>
    kind === 'single' ? draft?.get('choice') === index : draft?.get(String(index)) === true;
  return {
    choices: options.filter((_, index) => isChosen(index)).map(({ label }) => label),
    text: textOf(draft)?.toString() ?? '',
  };
}

/** Writes only what differs, so that it merges with what others choose meanwhile. */
export function writeChoices(doc: Y.Doc, question: Choosable, choices: string[]): void {
  const before = readDraft(doc, question).choices;
  doc.transact(() => {
    const draft = ensureDraft(doc, question.id);
    for (const [index, { label }] of question.options.entries()) {
      const isChosen = choices.includes(label);
      if (isChosen === before.includes(label)) continue;
      if (question.kind !== 'single') draft.set(String(index), isChosen);
      else if (isChosen) draft.set('choice', index);
      else if (choices.length === 0) draft.delete('choice');
    }
  });
}

/** The caret settles which of several equal letters was typed. */
export function writeText(doc: Y.Doc, questionId: string, text: string, caret = text.length): void {
  doc.transact(() => {
    const shared = textOf(ensureDraft(doc, questionId)) as Y.Text;
    const { index, remove, insert } = simpleDiffStringWithCursor(shared.toString(), text, caret);
    shared.delete(index, remove);
    shared.insert(index, insert);
  });
}

/** Says whether a new item belongs to the drafts, and refuses it if it does but has no place in one. */
export function checkDraftItem(doc: Y.Doc, item: Y.Item): boolean {
  const drafts: unknown = draftsOf(doc);
  const parent = item.parent as Y.AbstractType<unknown>;
  const depth = [parent, parent.parent, parent.parent?.parent].indexOf(drafts as typeof parent);
  if (depth < 0) return false;
  if (fitsDraft(item, depth)) return true;
  throw new AetherError(
    'edit_refused',
    `A draft answer holds only its choices and up to ${MAX_ANSWER_LENGTH.toLocaleString('en')} characters.`,
  );
}

function fitsDraft({ parent, parentSub: key, content }: Y.Item, depth: number): boolean {
  const type = content instanceof Y.ContentType ? content.type.constructor : undefined;
  const value: unknown = content instanceof Y.ContentAny ? content.arr.at(-1) : undefined;
  if (depth === 2)
    return (
      key === null && content instanceof Y.ContentString && (parent as Y.Text).length <= MAX_MERGED_LENGTH
    );
  if (key === null) return false;
  if (depth === 0) return type === Y.Map && key.length <= 64;
  if (key === 'text') return type === Y.Text;
  if (key === 'choice') return Number.isInteger(value);
  return typeof value === 'boolean' && /^\d\d?$/.test(key) && Number(key) < MAX_OPTIONS;
}

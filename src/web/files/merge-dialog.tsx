// Brings a draft together with what someone else has saved meanwhile.
import { Text } from '@codemirror/state';
import { applyPatch, structuredPatch } from 'diff';
import { type ReactElement, useMemo } from 'react';
import { linesOf } from '../../common/files/text.ts';
import { HunkLines } from '../diffs/index.ts';
import { FormDialog, Muted } from '../ui/index.ts';
import type { Draft, Version } from './drafts.ts';
import styles from './files.module.css';

const LIMITS = { timeout: 3000 };

interface MergeDialogProps {
  path: string;
  draft: Draft;
  current: Version;
  /** Gives the draft that goes on from `current`. */
  onMerge(draft: Draft): void;
  onClose(): void;
}

function compare(
  path: string,
  draft: Draft,
  current: Version,
): { merged: string | false; hunks: Hunks | undefined } {
  const [base = '', theirs = ''] = [draft.base, current].map(({ text }) => linesOf(text).join('\n'));
  const mine = draft.doc.toString();
  const edits = structuredPatch(path, path, base, mine, '', '', { ...LIMITS, context: 2 });
  const merged = edits ? applyPatch(theirs, edits) : false;
  const shown = structuredPatch(path, path, theirs, merged === false ? mine : merged, '', '', LIMITS);
  return { merged, hunks: shown?.hunks };
}

type Hunks = NonNullable<ReturnType<typeof structuredPatch>>['hunks'];

export function MergeDialog({ path, draft, current, onMerge, onClose }: MergeDialogProps): ReactElement {
  const { merged, hunks } = useMemo(() => compare(path, draft, current), [path, draft, current]);
  function submit(): void {
    onMerge({ base: current, doc: merged === false ? draft.doc : Text.of(merged.split('\n')) });
    onClose();
  }
  return (
    <FormDialog
      size="xl"
      title={merged === false ? 'Your edits overlap the other changes' : 'Your edits fit the new version'}
      description={
        merged === false
          ? 'If you keep your version and save it, the file changes like this, and the other changes are lost.'
          : 'The other changes are kept. When you save, the file changes like this.'
      }
      submitLabel={merged === false ? 'Keep my version' : 'Combine'}
      danger={merged === false}
      onSubmit={submit}
      onClose={onClose}
    >
      {!hunks?.length && <Muted>{hunks ? 'Nothing differs.' : 'Too much differs to show.'}</Muted>}
      {hunks?.map((hunk) => (
        <div key={hunk.oldStart} className={styles.hunk}>
          <HunkLines hunk={{ ...hunk, heading: '' }} path={path} />
        </div>
      ))}
    </FormDialog>
  );
}

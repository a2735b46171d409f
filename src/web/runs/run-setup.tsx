import { type ReactElement, useEffect, useRef } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import { Dialog, openDialog } from '../ui/index.ts';
import styles from './run-page.module.css';

type Setup = NonNullable<Run['setup']>;

export function showSetup(setup: Setup): void {
  openDialog((close) => (
    <Dialog title="Set-up output" size="lg" onClose={close}>
      <SetupOutput {...setup} />
    </Dialog>
  ));
}

/** Keeps its last line in view. */
export function SetupOutput({ output, skippedLines }: Setup): ReactElement {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    if (output) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [output]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it
    <pre ref={box} className={styles.setup} role="log" aria-label="Set-up output" tabIndex={0}>
      {skippedLines > 0 && `[${skippedLines.toLocaleString()} earlier lines were not kept.]\n`}
      {output || 'The set-up script has printed nothing.'}
    </pre>
  );
}

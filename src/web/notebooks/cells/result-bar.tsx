// The parts of the bar above a result.
import { History, Lock, Search } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { Staleness } from '../../../common/notebooks/staleness.ts';
import type { Result } from '../../../common/operations/results.ts';
import { countOf } from '../../../common/words.ts';
import { CutMark, durationOf } from '../../queries/index.ts';
import { Badge, IconButton, RelativeTime, SearchInput, Tooltip } from '../../ui/index.ts';
import styles from './output.module.css';

const SEARCH_DELAY_MS = 200;

const STALE_REASONS: Record<Staleness, string> = {
  edited: 'The cell has changed since this result was made.',
  selection: 'This is the result of a selection, not of the whole cell.',
  parameter: 'A parameter that this cell uses has another value now.',
  input: 'A cell or file that this one reads has changed.',
};

export function Summary({ result, stale }: { result: Result; stale: Staleness | undefined }): ReactElement {
  return (
    <div className={styles.summary}>
      <strong>
        {result.columns.length > 0 ? countOf(result.rowCount, 'row') : (result.command ?? 'Done')}
      </strong>
      <span className={styles.timing}>
        {durationOf(result.durationMs)} · <RelativeTime at={result.createdAt} />
      </span>
      {result.cut && <CutMark cut={result.cut} />}
      {result.personal && (
        <Tooltip label="Read with your own database user. Others see it only if you pin it.">
          <span>
            <Badge icon={Lock}>Only you</Badge>
          </span>
        </Tooltip>
      )}
      {stale && (
        <Tooltip label={STALE_REASONS[stale]}>
          <span>
            <Badge tone="warning" icon={History}>
              Stale
            </Badge>
          </span>
        </Tooltip>
      )}
    </div>
  );
}

export function RowSearch({
  initial,
  onSearch,
}: {
  initial: string | undefined;
  onSearch(search: string | undefined): void;
}): ReactElement {
  const [text, setText] = useState(initial);
  const search = useEffectEvent(onSearch);
  useEffect(() => {
    if (text === undefined) return;
    const timer = setTimeout(() => search(text || undefined), text ? SEARCH_DELAY_MS : 0);
    return () => clearTimeout(timer);
  }, [text]);
  if (text === undefined)
    return <IconButton size="sm" icon={Search} label="Search rows" onClick={() => setText('')} />;
  return (
    <SearchInput
      autoFocus={text === ''}
      label="Search rows"
      className={styles.search}
      maxLength={1000}
      value={text}
      onChange={(event) => setText(event.target.value)}
      onBlur={() => text === '' && setText(undefined)}
    />
  );
}

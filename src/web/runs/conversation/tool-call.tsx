import {
  Check,
  ChevronRight,
  FileText,
  Globe,
  type LucideIcon,
  Pencil,
  Search,
  ShieldQuestionMark,
  Terminal,
  Wrench,
  X,
} from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { FileDiff, ToolKind } from '../../../common/agents/events.ts';
import { api, useAction } from '../../api/index.ts';
import { Button, Muted, Spinner } from '../../ui/index.ts';
import { LineCounts } from '../run-state.tsx';
import type { Request, ToolEntry } from './entries.ts';
import styles from './tool-call.module.css';

const ICONS: Record<ToolKind, LucideIcon> = {
  read: FileText,
  edit: Pencil,
  search: Search,
  execute: Terminal,
  fetch: Globe,
  other: Wrench,
};

/** A longer diff starts folded, unless someone has to decide on it. */
const UNFOLDED_LINES = 24;

interface ToolCallProps {
  tool: ToolEntry;
  runId: string;
  isRunLive: boolean;
  canSteer: boolean;
}

export function ToolCall({ tool, runId, isRunLive, canSteer }: ToolCallProps): ReactElement {
  const { request, diffs = [], kind = 'other', title = 'Tool call', status, output } = tool;
  const isActive = isRunLive && !tool.isOver;
  const isAsking = isActive && request !== undefined && !request.answer;
  const lines = diffs.flatMap(({ patch }) => patch.split('\n'));
  const input = diffs.length === 0 && tool.input !== title && tool.input;
  const hasDetails = Boolean(input || output || diffs.length);
  const [choice, setChoice] = useState<boolean>();
  const isOpen = hasDetails && (choice ?? (isAsking || (lines.length > 0 && lines.length <= UNFOLDED_LINES)));
  const countOf = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  const Icon = ICONS[kind];
  return (
    <div className={styles.tool} data-asking={isAsking || undefined} data-open={isOpen || undefined}>
      <button
        type="button"
        className={styles.summary}
        aria-expanded={hasDetails ? isOpen : undefined}
        disabled={!hasDetails}
        onClick={() => setChoice(!isOpen)}
      >
        <Icon size={14} />
        <span className={styles.title} data-kind={kind}>
          {title}
        </span>
        {diffs.length > 0 && <LineCounts additions={countOf('+')} deletions={countOf('-')} />}
        {!isAsking && <Status status={status} isActive={isActive} />}
        <ChevronRight size={14} className={styles.chevron} />
      </button>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div className={styles.details} tabIndex={0}>
          {input && <pre>{input}</pre>}
          {[...diffs.entries()].map(([position, diff]) => (
            <Patch key={position} diff={diff} isNamed={!title.includes(diff.path)} />
          ))}
          {output && <pre className={styles.output}>{output}</pre>}
        </div>
      )}
      {request && (isAsking ? <Question {...{ request, runId, canSteer }} /> : <Answer request={request} />)}
    </div>
  );
}

function Status({ status, isActive }: { status: ToolEntry['status']; isActive: boolean }): ReactNode {
  if (status === 'failed') return <span className={styles.failed}>Failed</span>;
  if (status === 'completed') return null;
  return isActive ? <Spinner /> : <Muted>Stopped</Muted>;
}

function Patch({ diff, isNamed }: { diff: FileDiff; isNamed: boolean }): ReactElement {
  const lines = diff.patch.split('\n').filter((line, index) => index > 0 || !line.startsWith('@@'));
  return (
    <div className={styles.patch}>
      {isNamed && <div className={styles.path}>{diff.path}</div>}
      {[...lines.entries()].map(([position, line]) => (
        <div key={position} data-sign={line[0]}>
          {line.startsWith('@@') ? '  ···' : `${line[0] ?? ''} ${line.slice(1)}`}
        </div>
      ))}
    </div>
  );
}

function Question({
  request,
  runId,
  canSteer,
}: {
  request: Request;
  runId: string;
  canSteer: boolean;
}): ReactElement {
  const answer = useAction(api.runs.answer, { invalidates: [] });
  // The narrowest answer comes first, and the broadest last.
  const options = request.options.toSorted((a, b) => +a.always - +b.always || +b.allows - +a.allows);
  return (
    <fieldset className={styles.question} aria-label="Permission request">
      <span>
        <ShieldQuestionMark size={14} />
        {canSteer ? 'The agent asks for permission' : 'Waiting for someone who may steer this run'}
      </span>
      {canSteer &&
        options.map(({ id, name, allows, always }) => (
          <Button
            key={id}
            size="sm"
            variant={allows && !always ? 'primary' : 'secondary'}
            disabled={answer.isPending || answer.isSuccess}
            onClick={() => answer.mutate({ id: runId, request: request.id, option: id })}
          >
            {name}
          </Button>
        ))}
    </fieldset>
  );
}

function Answer({ request: { answer, options } }: { request: Request }): ReactElement {
  const option = options.find(({ id }) => id === answer?.optionId);
  const Icon = option?.allows ? Check : X;
  return (
    <p className={styles.answer}>
      <Icon size={14} />
      {option ? `${answer?.by} chose “${option.name}”` : 'Its request for permission was not answered'}
    </p>
  );
}

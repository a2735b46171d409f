import { Link } from '@tanstack/react-router';
import {
  Bot,
  ChartColumn,
  ChevronRight,
  Database,
  FileText,
  type LucideIcon,
  Pencil,
  Search,
  Trash2,
  Undo2,
  Wrench,
} from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { RESULT_WORDS } from '../../../common/chats/endings.ts';
import type { Edit, ResourceLink } from '../../../common/chats/events.ts';
import { argumentsOf } from '../../../common/chats/replies.ts';
import { api, useAction } from '../../api/index.ts';
import { type Addition, AddToDashboard } from '../../dashboards/add-button.tsx';
import { hrefOf, ResourceIcon } from '../../shell/index.ts';
import { Badge, Button, Spinner } from '../../ui/index.ts';
import { leavePanelOnPhone } from '../panel-state.ts';
import { ApprovalRequest, Question, Verdict } from './asking.tsx';
import { Arguments, Code, Diff, Output } from './call-details.tsx';
import type { CallEntry } from './entries.ts';
import styles from './tool-call.module.css';

/** By the words of a tool's name, so that any assistant's own tools get one too. */
const ICONS: [RegExp, LucideIcon][] = [
  [/delete/, Trash2],
  [/chart/, ChartColumn],
  [/sql|schema|result|connector|query|run_cell/, Database],
  [/subagent/, Bot],
  [/search|list/, Search],
  [/read|skill/, FileText],
  [/create|update|edit|set|move/, Pencil],
];

/** The arguments that say most about a call, best first. */
const SUBJECTS = [
  'sql',
  'query',
  'search',
  'path',
  'glob',
  'question',
  'text',
  'containing',
  'name',
  'title',
];

export interface CallProps {
  call: CallEntry;
  chatId: string;
  isOwner: boolean;
}

export function ToolCall({ children, ...props }: CallProps & { children: ReactNode }): ReactElement {
  const { call } = props;
  const { tool, title = tool, approval, question, response, result } = call;
  const [isOpen, setIsOpen] = useState(false);
  if (question) return <Question {...props} question={question} />;
  const input = argumentsOf(call);
  const language = languageOf(call, input);
  const isAsking = approval !== undefined && !response && !result;
  const Icon = ICONS.find(([words]) => words.test(tool))?.[1] ?? Wrench;
  const subject = SUBJECTS.map((key) => input?.[key]).find((value) => typeof value === 'string');
  const addition = tool === 'execute_sql' && result?.status === 'done' ? additionOf(input) : undefined;
  const hasFault = result && result.status !== 'done' && response?.approved !== false;
  return (
    <fieldset className={styles.call} aria-label={title} data-asking={isAsking || undefined}>
      <button
        type="button"
        className={styles.summary}
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
      >
        <Icon size={14} />
        <span className={styles.title}>{title}</span>
        <span className={styles.subject}>{!isAsking && subject?.slice(0, 200)}</span>
        {result?.cut && <Badge tone="warning">Cut short</Badge>}
        {result && result.status !== 'done' && (
          <Badge tone={result.status === 'failed' ? 'danger' : 'warning'}>
            {RESULT_WORDS[result.status]}
          </Badge>
        )}
        {!result && !isAsking && <Spinner />}
        <ChevronRight size={14} />
      </button>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div className={styles.details} tabIndex={0}>
          {input ? (
            <Arguments input={input} language={language} shown={result?.edit?.after} />
          ) : (
            <Code text={call.input} language="txt" />
          )}
          {result && <Output text={result.text} />}
          {addition && (
            <div>
              <AddToDashboard spelled="sm" addition={() => addition} />
            </div>
          )}
        </div>
      )}
      {hasFault && !isOpen && <p className={styles.fault}>{result.text.split('\n', 1)[0]}</p>}
      {call.subagents && <div className={styles.subagents}>{children}</div>}
      {isAsking && <ApprovalRequest {...props} approval={approval} language={language} />}
      {approval && response && <Verdict approval={approval} response={response} />}
      {result?.edit && <EditView {...props} edit={result.edit} language={language} />}
      {result?.links && !result.edit && (
        <div className={styles.footer}>
          {[...result.links.entries()].map(([position, link]) => (
            <PlaceLink key={position} place={link} />
          ))}
        </div>
      )}
    </fieldset>
  );
}

function additionOf({ sql, connector_id, notebook_id }: Record<string, unknown> = {}): Addition | undefined {
  if (typeof sql !== 'string') return undefined;
  if (typeof connector_id === 'string') return { widget: { sql, connectorId: connector_id } };
  return { widget: { sql }, ranIn: typeof notebook_id === 'string' ? notebook_id : undefined };
}

function languageOf({ tool }: CallEntry, input: Record<string, unknown> | undefined): string {
  if (input?.kind === 'markdown' || input?.kind === 'javascript') return input.kind;
  return input?.sql !== undefined || tool.endsWith('_cell') ? 'sql' : 'txt';
}

function EditView({
  call,
  chatId,
  isOwner,
  edit,
  language,
}: CallProps & { edit: Edit; language: string }): ReactElement {
  const undo = useAction(api.chats.undo, { invalidates: [] });
  return (
    <>
      <div className={styles.edit} data-undone={call.undone && ''}>
        <Diff before={edit.before} after={edit.after} language={language} />
      </div>
      <div className={styles.footer}>
        <PlaceLink place={edit.resource} label={`${edit.label} in ${edit.resource.name}`} />
        {call.undone && <Badge>Undone</Badge>}
        {isOwner && !call.undone && (
          <Button
            size="sm"
            variant="ghost"
            icon={Undo2}
            loading={undo.isPending}
            onClick={() => undo.mutate({ id: chatId, callId: call.callId })}
          >
            Undo
          </Button>
        )}
      </div>
    </>
  );
}

function PlaceLink({ place, label = place.name }: { place: ResourceLink; label?: string }): ReactElement {
  return (
    <Link
      to={hrefOf(place)}
      search={{ cell: place.cellId }}
      className={styles.place}
      onClick={leavePanelOnPhone}
    >
      <ResourceIcon type={place.type} />
      <span>{label}</span>
    </Link>
  );
}

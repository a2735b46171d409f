import { ArrowDown } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactElement,
  type RefCallback,
  useCallback,
  useId,
  useMemo,
  useState,
} from 'react';
import type { Mission, MissionTask } from '../../../common/operations/missions.ts';
import { StateIcon } from '../../runs/run-state.tsx';
import { Button, Kbd, VisuallyHidden } from '../../ui/index.ts';
import { deleteTask } from '../editing/saving.ts';
import { editTask } from '../editing/task-dialog.tsx';
import { usePlace } from '../place.ts';
import { outsidePathsOf, viewOfTask } from '../states.tsx';
import { useRights } from '../use-mission.ts';
import { type Drawing, draw, NODE_HEIGHT, neighbourOf } from './geometry.ts';
import styles from './graph.module.css';
import { type Linking, useLinking } from './use-linking.ts';

function useWidth(): [number, RefCallback<HTMLElement>] {
  const [width, setWidth] = useState(0);
  const measure = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, measure];
}

/** Work flows from top to bottom. The task in hand has its own arrows picked out. */
export function TaskGraph({ mission }: { mission: Mission }): ReactElement {
  const { tasks } = mission;
  const { edit } = useRights(mission);
  const [place, go] = usePlace();
  const [room, measure] = useWidth();
  const drawing = useMemo(() => draw(tasks, room), [tasks, room]);
  const linking = useLinking(mission);
  const [inHand, setInHand] = useState<string>();
  const [focusedId, setFocusedId] = useState<string>();
  const tabStop = tasks.find(({ id }) => id === focusedId) ?? tasks[0];
  const prefix = useId();
  const focus = (id: string | undefined): void => document.getElementById(`${prefix}${id}`)?.focus();

  function press(event: KeyboardEvent, task: MissionTask): void {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key.startsWith('Arrow')) focus(neighbourOf(drawing, task.id, key));
    else if (key === 'Escape') linking.start(undefined);
    else if (edit && key === 'l') linking.start(task.id);
    else if (edit && key === 'e') editTask(mission, task);
    else if (edit && (key === 'Delete' || key === 'Backspace')) {
      focus(tasks.find((other) => other !== task)?.id);
      void deleteTask(mission.id, task.id);
    } else return;
    event.preventDefault();
  }

  const nodeOf = (task: MissionTask): ReactElement => {
    const { left, top } = drawing.boxes.get(task.id) ?? {};
    return (
      <li
        key={task.id}
        className={styles.node}
        style={{ left, top, width: drawing.nodeWidth, height: NODE_HEIGHT }}
        data-tone={viewOfTask(task).tone}
        data-chosen={task.id === (linking.from?.id ?? place.task)}
        onPointerEnter={() => setInHand(task.id)}
        onPointerLeave={() => setInHand(undefined)}
        onDragOver={(event) => linking.from && event.preventDefault()}
        onDrop={() => linking.finish(task)}
      >
        <button
          type="button"
          id={`${prefix}${task.id}`}
          tabIndex={task === tabStop ? 0 : -1}
          onFocus={() => {
            setFocusedId(task.id);
            setInHand(task.id);
          }}
          onBlur={() => setInHand(undefined)}
          onKeyDown={(event) => press(event, task)}
          onClick={() => (linking.from ? linking.finish(task) : go({ task: task.id }))}
        >
          <NodeText task={task} tasks={tasks} />
        </button>
        {edit && <Handle task={task} linking={linking} />}
      </li>
    );
  };
  return (
    <div className={styles.frame}>
      <div ref={measure}>
        {room > 0 && (
          <div className={styles.drawing} style={{ width: drawing.width, height: drawing.height }}>
            <Edges drawing={drawing} inHand={inHand ?? place.task} />
            <ul aria-label="Task graph">{tasks.map(nodeOf)}</ul>
          </div>
        )}
      </div>
      {edit && <Help linking={linking} />}
    </div>
  );
}

function NodeText({ task, tasks }: { task: MissionTask; tasks: MissionTask[] }): ReactElement {
  const view = viewOfTask(task);
  const needed = tasks.filter(({ id }) => task.dependsOn.includes(id)).map(({ title }) => title);
  const flag =
    (task.missingLinks.length > 0 && 'Broken link') || (outsidePathsOf(task).length > 0 && 'Outside paths');
  return (
    <>
      <strong title={task.title}>{task.title}</strong>
      <span className={styles.state}>
        <span aria-hidden>
          <StateIcon {...view} />
        </span>
        {view.label}
        {flag && <em>{flag}</em>}
      </span>
      {needed.length > 0 && <VisuallyHidden>After {needed.join(', ')}</VisuallyHidden>}
    </>
  );
}

function Handle({ task, linking }: { task: MissionTask; linking: Linking }): ReactElement {
  return (
    <button
      type="button"
      className={styles.handle}
      tabIndex={-1}
      draggable
      aria-label={`Draw an arrow from ${task.title}`}
      onClick={() => linking.start(task.id)}
      onDragStart={() => linking.start(task.id)}
      onDragEnd={() => linking.from && linking.start(undefined)}
      onKeyDown={({ key }) => key === 'Escape' && linking.start(undefined)}
    >
      <ArrowDown size={12} />
    </button>
  );
}

function Edges({
  drawing: { edges },
  inHand,
}: {
  drawing: Drawing;
  inHand: string | undefined;
}): ReactElement {
  const head = useId();
  const isOwn = ({ from, to }: Drawing['edges'][number]): boolean => from === inHand || to === inHand;
  const layers = { other: edges.filter((edge) => !isOwn(edge)), own: edges.filter(isOwn) };
  return (
    <svg aria-hidden className={styles.edges}>
      {Object.entries(layers).map(([layer, drawn]) => (
        <g key={layer} data-layer={layer} opacity={layer === 'other' && layers.own.length > 0 ? 0.35 : 1}>
          <marker
            id={`${head}${layer}`}
            markerUnits="userSpaceOnUse"
            markerWidth="8"
            markerHeight="8"
            refX="6"
            refY="4"
            orient="auto"
          >
            <polygon points="0,0 8,4 0,8" />
          </marker>
          {drawn.map(({ from, to, path }) => (
            <path key={`${from} ${to}`} d={path} markerEnd={`url(#${head}${layer})`} />
          ))}
        </g>
      ))}
    </svg>
  );
}

function Help({ linking: { from, refusal, start } }: { linking: Linking }): ReactElement {
  return (
    <div className={styles.help} aria-live="polite" data-active={Boolean(from ?? refusal)}>
      {refusal && <p role="alert">{refusal}</p>}
      {from && (
        <>
          <p>Choose the task that waits for “{from.title}”, or one that no longer should.</p>
          <Button size="sm" onClick={() => start(undefined)}>
            Cancel
          </Button>
        </>
      )}
      {!from && !refusal && (
        <p>
          Draw an arrow from the foot of a task to make another wait for it.{' '}
          <span className={styles.keys}>
            <Kbd keys="L" /> link <Kbd keys="E" /> edit <Kbd keys="Del" /> delete
          </span>
        </p>
      )}
    </div>
  );
}

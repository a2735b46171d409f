import { Link } from '@tanstack/react-router';
import { type ReactElement, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useMe } from '../api/index.ts';
import styles from './breadcrumb.module.css';
import { mayRename } from './resource-actions.tsx';
import { hrefOf, nameOf, type Place, ResourceIcon, TYPE_VIEWS } from './resource-types.tsx';

export function placesAbove(resource: Resource, path: Resource[], myId: string): Place[] {
  const parents = path.map((parent) => ({ label: nameOf(parent, myId), href: hrefOf(parent) }));
  return [TYPE_VIEWS[resource.type].section, ...parents];
}

export function Breadcrumb({ resource, places }: { resource: Resource; places: Place[] }): ReactElement {
  const me = useMe();
  return (
    <div className={styles.breadcrumb}>
      <nav aria-label="Breadcrumb">
        {places.map(({ label, href }) => (
          <Link key={href} to={href} activeOptions={{ exact: true }}>
            {label}
          </Link>
        ))}
      </nav>
      <ResourceIcon type={resource.type} />
      {mayRename(resource) ? (
        <EditableName resource={resource} />
      ) : (
        <h1>
          <span>{nameOf(resource, me.id)}</span>
        </h1>
      )}
    </div>
  );
}

function EditableName({ resource }: { resource: Resource }): ReactElement {
  const [draft, setDraft] = useState<string>();
  const button = useRef<HTMLButtonElement>(null);
  const cancelled = useRef(false);
  const rename = useAction(api.resources.rename);
  const name = rename.isPending ? rename.variables.name : resource.name;

  function finish(): void {
    const next = draft?.trim();
    if (!cancelled.current && next && next !== name) rename.mutate({ id: resource.id, name: next });
    cancelled.current = false;
    flushSync(() => setDraft(undefined));
  }

  if (draft === undefined) {
    return (
      <h1>
        <button ref={button} type="button" title="Rename" onClick={() => setDraft(name)}>
          {name}
        </button>
      </h1>
    );
  }
  return (
    <input
      ref={selectAll}
      aria-label="Name"
      maxLength={200}
      value={draft}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={finish}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
        event.preventDefault();
        cancelled.current = event.key === 'Escape';
        event.currentTarget.blur();
        button.current?.focus();
      }}
    />
  );
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

import { type ReactElement, useState } from 'react';
import { countOf } from '../../../common/words.ts';
import { api, useAction } from '../../api/index.ts';
import { Button, Callout, Checkbox, ErrorCallout, Field, Input, Muted } from '../../ui/index.ts';
import styles from '../assistants.module.css';
import { AddonDialog, type AddonDialogProps, BudgetField } from './addon-dialog.tsx';
import { type HeaderDraft, HeaderRows, headersOf } from './header-rows.tsx';

export function ServerDialog(props: AddonDialogProps<'server'>): ReactElement {
  const { id, saved } = props;
  const [url, setUrl] = useState(saved?.url ?? '');
  const [headers, setHeaders] = useState<HeaderDraft>();
  const [tools, setTools] = useState(saved?.tools);
  const [timeoutMs, setTimeoutMs] = useState(saved?.timeoutMs);
  const address = { url, headers: headersOf(headers) };
  const test = useAction(() => api.addons.testServer({ id, name: saved?.name, ...address }), {
    inlineError: true,
  });
  const testButton = (
    <Button className={styles.test} disabled={!url} loading={test.isPending} onClick={() => test.mutate()}>
      Test and list tools
    </Button>
  );
  return (
    <AddonDialog
      {...props}
      what="MCP server"
      isFilled={url !== ''}
      footer={testButton}
      save={(common) => api.addons.saveServer({ ...common, ...address, tools, timeoutMs })}
    >
      <Field label="Address" hint="Its Streamable HTTP endpoint, which usually ends in /mcp.">
        <Input
          mono
          type="url"
          value={url}
          onChange={(event) => {
            setUrl(event.target.value);
            test.reset();
          }}
        />
      </Field>
      <HeaderRows
        savedNames={saved?.headerNames}
        rows={headers}
        onChange={(rows) => {
          setHeaders(rows);
          test.reset();
        }}
      />
      <BudgetField ms={timeoutMs} onChange={setTimeoutMs} />
      {test.error && <ErrorCallout error={test.error} />}
      {test.data ? (
        <ServedTools served={test.data.items} chosen={tools} onChange={setTools} />
      ) : (
        tools && <Muted>Of its tools, the assistant has: {tools.join(', ') || 'none'}.</Muted>
      )}
    </AddonDialog>
  );
}

interface ServedToolsProps {
  served: { name: string; description: string }[];
  /** Undefined for all, also those that the server adds later. */
  chosen: string[] | undefined;
  onChange(chosen: string[] | undefined): void;
}

function ServedTools({ served, chosen, onChange }: ServedToolsProps): ReactElement {
  const isChosen = (name: string): boolean => chosen?.includes(name) ?? true;
  function toggle(toggled: string): void {
    const names = served.map(({ name }) => name).filter((name) => isChosen(name) !== (name === toggled));
    onChange(names.length === served.length ? undefined : names);
  }
  return (
    <>
      <Callout tone="success" title={`Connected. It has ${countOf(served.length, 'tool')}.`} />
      <fieldset className={styles.group} aria-label="Its tools">
        {served.map(({ name, description }) => (
          <Checkbox
            key={name}
            checked={isChosen(name)}
            onChange={() => toggle(name)}
            label={
              <span className={styles.served}>
                <code>{name}</code> <Muted>{description.slice(0, 160)}</Muted>
              </span>
            }
          />
        ))}
      </fieldset>
    </>
  );
}

import { type ReactElement, useState } from 'react';
import { formatBytes } from '../../common/bytes.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Field, Input, Section, toast } from '../ui/index.ts';
import styles from './settings.module.css';

const MEBIBYTE = 1024 ** 2;

export function ResultLimit(): ReactElement {
  const limit = useApi(api.orgs.resultLimit, {}).data;
  const [draft, setDraft] = useState<string>();
  const save = useAction(api.orgs.setResultLimit, {
    onSuccess() {
      setDraft(undefined);
      toast('Result limit saved');
    },
  });
  const ceiling = limit?.ceilingBytes ? ` This server allows up to ${formatBytes(limit.ceilingBytes)}.` : '';
  return (
    <Section
      title="Result size"
      description={`The most that one query result may store. A larger one is cut short, and says so.${ceiling}`}
    >
      <form
        className={styles.inlineForm}
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ mebibytes: Number(draft) });
        }}
      >
        <Field label="Limit in MiB">
          <Input
            type="number"
            min={1}
            disabled={!limit}
            value={draft ?? (limit ? Math.ceil(limit.maxBytes / MEBIBYTE) : '')}
            onChange={(event) => setDraft(event.target.value)}
          />
        </Field>
        <Button type="submit" loading={save.isPending} disabled={!draft}>
          Set limit
        </Button>
      </form>
    </Section>
  );
}

import { type ComponentProps, type ReactElement, useState } from 'react';
import type { Model } from '../../../common/operations/models.ts';
import { api, useAction } from '../../api/index.ts';
import {
  Button,
  Callout,
  Checkbox,
  Choice,
  ErrorCallout,
  Field,
  FormDialog,
  Input,
  reveal,
  SegmentedControl,
} from '../../ui/index.ts';
import styles from '../assistants.module.css';
import { draftOf, inputOf, type ModelDraft, PRESETS, type TextKey } from './model-draft.ts';

interface Form {
  draft: ModelDraft;
  change(changes: Partial<ModelDraft>): void;
}

export function ModelDialog({ saved, onClose }: { saved: Model | undefined; onClose(): void }): ReactElement {
  const [draft, setDraft] = useState(() => draftOf(saved));
  const id = saved?.id;
  const test = useAction(() => api.models.test({ id, ...inputOf(draft) }), { inlineError: true });
  const save = useAction(
    () => (id ? api.models.update({ id, ...inputOf(draft) }) : api.models.create(inputOf(draft))),
    {
      inlineError: true,
      invalidates: [api.models.list],
      onSuccess: onClose,
    },
  );
  function change(changes: Partial<ModelDraft>): void {
    setDraft({ ...draft, ...changes });
    test.reset();
    save.reset();
  }
  const isFilled = Boolean(draft.model.trim() && draft.baseUrl);
  const error = save.error ?? test.error;
  return (
    <FormDialog
      size="lg"
      title={saved ? 'Edit model' : 'New model'}
      submitLabel={saved ? 'Save' : 'Add model'}
      onSubmit={save.mutate}
      onClose={onClose}
      pending={save.isPending}
      disabled={!isFilled}
      footer={
        <Button
          className={styles.test}
          disabled={!isFilled}
          loading={test.isPending}
          onClick={() => test.mutate()}
        >
          Test
        </Button>
      }
    >
      <Connection draft={draft} change={change} hasKey={saved?.hasKey ?? false} />
      <Abilities draft={draft} change={change} />
      {(error || test.data) && (
        <div ref={reveal} className={styles.outcome}>
          {error ? <ErrorCallout error={error} /> : test.data && <Trial {...test.data} />}
        </div>
      )}
    </FormDialog>
  );
}

function bind({ draft, change }: Form, key: TextKey): ComponentProps<'input'> {
  return { value: draft[key], onChange: (event) => change({ [key]: event.target.value }) };
}

function Connection(form: Form & { hasKey: boolean }): ReactElement {
  const { draft, change, hasKey } = form;
  const preset = PRESETS.find(({ baseUrl }) => baseUrl === draft.baseUrl)?.value ?? '';
  function choose(value: string): void {
    const { provider, baseUrl } = PRESETS.find((each) => each.value === value) ?? draft;
    change({ provider, baseUrl });
  }
  return (
    <>
      <div>
        <SegmentedControl<string> label="Preset" options={PRESETS} value={preset} onChange={choose} />
      </div>
      <div className={styles.columns}>
        <Field label="Address" hint="As Aether’s server reaches it.">
          <Input mono type="url" {...bind(form, 'baseUrl')} />
        </Field>
        <Choice
          label="API"
          options={[
            ['anthropic', 'Anthropic'],
            ['openai-responses', 'OpenAI Responses'],
            ['openai', 'OpenAI-compatible'],
          ]}
          value={draft.provider}
          onChange={(value) => change({ provider: value })}
        />
      </div>
      <div className={styles.columns}>
        <Field label="Model" hint="The provider’s name for it.">
          <Input mono data-autofocus {...bind(form, 'model')} />
        </Field>
        <Field label="Name" hint="What members see.">
          <Input placeholder={draft.model} {...bind(form, 'name')} />
        </Field>
      </div>
      <Field
        label="API key"
        hint={
          hasKey
            ? 'The saved one stays unless the address changes.'
            : 'Stored encrypted. A local server may need none.'
        }
      >
        <Input
          mono
          type="password"
          autoComplete="new-password"
          disabled={draft.dropsKey}
          {...bind(form, 'apiKey')}
        />
      </Field>
      {hasKey && (
        <Checkbox
          label="Forget the saved key"
          checked={draft.dropsKey}
          onChange={(dropsKey) => change({ dropsKey })}
        />
      )}
    </>
  );
}

function Abilities(form: Form): ReactElement {
  const price = { type: 'number', min: 0, step: 'any', placeholder: '0' };
  return (
    <>
      <div className={styles.columns}>
        <Field label="Context, in tokens" hint="Chats are summarised to fit.">
          <Input type="number" min={4096} placeholder="128000" {...bind(form, 'contextTokens')} />
        </Field>
        <Field label="Longest reply, in tokens">
          <Input type="number" min={256} placeholder="16384" {...bind(form, 'maxOutputTokens')} />
        </Field>
        <Field label="Reasoning efforts" hint="Such as low, high. Empty if it has none.">
          <Input {...bind(form, 'efforts')} />
        </Field>
      </div>
      <div className={styles.columns}>
        <Field label="Input, $ per million">
          <Input {...price} {...bind(form, 'inputPrice')} />
        </Field>
        <Field label="Output, $ per million">
          <Input {...price} {...bind(form, 'outputPrice')} />
        </Field>
        <Field label="Cached, $ per million">
          <Input {...price} {...bind(form, 'cachedPrice')} />
        </Field>
      </div>
      <Checkbox
        label="It can see images"
        checked={form.draft.images}
        onChange={(images) => form.change({ images })}
      />
    </>
  );
}

function Trial({ callsTools, durationMs }: { callsTools: boolean; durationMs: number }): ReactElement {
  if (callsTools)
    return (
      <Callout
        tone="success"
        title={`It answered and called a tool, in ${(durationMs / 1000).toFixed(2)} s.`}
      />
    );
  return (
    <Callout tone="warning" title="It answered, but did not call the tool that it was asked to.">
      Assistants work through tools. Choose a model that can call them, and see that its server has tool
      calling turned on.
    </Callout>
  );
}

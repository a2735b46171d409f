import type { ReactElement, ReactNode } from 'react';
import { Badge, CopyField, type Tone } from '../ui/index.ts';
import { curlExample } from './curl.ts';
import { type FieldDoc, fieldsOf, type OperationDoc, type Schema, typeName } from './openapi.ts';
import styles from './operation.module.css';

const METHOD_TONES: Record<string, Tone> = { GET: 'accent', POST: 'success', DELETE: 'danger' };

/** Contracts mark code with backticks, as Markdown does. */
function Prose({ text }: { text: string }): ReactNode[] {
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a fixed text never reorder.
  return text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Operation({ operation }: { operation: OperationDoc }): ReactElement {
  return (
    <article id={operation.id} className={styles.operation} aria-label={operation.id}>
      <div className={styles.heading}>
        <h3>
          <a href={`#${operation.id}`}>{operation.id}</a>
        </h3>
        <p>
          <Prose text={operation.summary} />.
        </p>
        <div className={styles.route}>
          <Badge tone={METHOD_TONES[operation.method] ?? 'warning'}>{operation.method}</Badge>
          <code>{operation.path}</code>
          {!operation.needsToken && <Badge>No sign-in</Badge>}
        </div>
      </div>
      <div className={styles.column}>
        <Part title="Path" fields={operation.pathFields} />
        <Part title="Query" fields={operation.queryFields} />
        <Part title="Body" fields={operation.body} />
        <Part title="Answer" fields={operation.answer} isAnswer />
      </div>
      <div className={styles.example}>
        <CopyField label="curl example" value={curlExample(operation, location.origin)} />
      </div>
    </article>
  );
}

function Part({
  title,
  fields,
  isAnswer,
}: {
  title: string;
  fields: FieldDoc[] | 'file';
  isAnswer?: boolean;
}): ReactNode {
  if (fields.length === 0) return null;
  return (
    <div>
      <h4>{title}</h4>
      {fields === 'file' ? (
        <p className={styles.field}>The bytes of a file.</p>
      ) : (
        <Fields fields={fields} isAnswer={isAnswer} />
      )}
    </div>
  );
}

function limitsOf({ default: fallback, minimum, maximum, maxLength, maxItems }: Schema): string {
  const bounded = (limit: number | undefined): boolean =>
    limit !== undefined && Math.abs(limit) < Number.MAX_SAFE_INTEGER;
  const limits = [
    fallback !== undefined && `default ${JSON.stringify(fallback)}`,
    bounded(minimum) && `at least ${minimum}`,
    bounded(maximum) && `at most ${maximum}`,
    bounded(maxLength) && `up to ${maxLength} characters`,
    bounded(maxItems) && `up to ${maxItems} items`,
  ];
  return limits.filter(Boolean).join(', ');
}

function Fields({ fields, isAnswer }: { fields: FieldDoc[]; isAnswer?: boolean }): ReactElement[] {
  return fields.map(({ name, required, schema }) => {
    const inner = fieldsOf(schema);
    return (
      <div key={name} className={styles.field}>
        <div className={styles.signature}>
          <code>{name}</code>
          <span>{typeName(schema)}</span>
          {!isAnswer && <span>{limitsOf(schema)}</span>}
          {required && !isAnswer && <span className={styles.required}>required</span>}
          {!required && isAnswer && <span>if any</span>}
        </div>
        {schema.description && (
          <p>
            <Prose text={schema.description} />
          </p>
        )}
        {inner.length > 0 && (
          <details>
            <summary>Fields of {name}</summary>
            <Fields fields={inner} isAnswer={isAnswer} />
          </details>
        )}
      </div>
    );
  });
}

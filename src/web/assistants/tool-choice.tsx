import type { ReactElement } from 'react';
import type { CatalogTool } from '../../common/operations/assistants.ts';
import { api, useApi } from '../api/index.ts';
import { Checkbox, Loaded, Switch } from '../ui/index.ts';
import styles from './assistants.module.css';
import type { Editing } from './instructions.tsx';
import { SecondsInput } from './seconds-input.tsx';

const GROUPS = { read: 'Reading', write: 'Making and editing', destroy: 'Overwriting and deleting' };

export function ToolChoice(editing: Editing): ReactElement {
  const { settings, mayEdit, change } = editing;
  const catalog = useApi(api.assistants.catalog, {}, { staleTime: Number.POSITIVE_INFINITY });
  return (
    <Loaded query={catalog}>
      {({ items }) => (
        <div className={styles.stack}>
          <fieldset className={styles.group} disabled={!mayEdit}>
            <Switch
              label="May ask the person a question"
              checked={settings.mayAsk}
              onChange={(mayAsk) => change({ mayAsk })}
            />
            <Switch
              label="May start subagents, which can only read"
              checked={settings.mayDelegate}
              onChange={(mayDelegate) => change({ mayDelegate })}
            />
            <Switch
              label="Has all of Aether’s tools, also those of later releases"
              checked={settings.tools === null}
              onChange={(all) => change({ tools: all ? null : items.map(({ name }) => name) })}
            />
            <p>Beside each tool are the seconds that it may take, 600 at most.</p>
          </fieldset>
          {Object.entries(GROUPS).map(([effect, label]) => (
            <fieldset key={effect} className={styles.group} disabled={!mayEdit}>
              <legend>{label}</legend>
              {items
                .filter((tool) => tool.effect === effect)
                .map((tool) => (
                  <ToolRow
                    key={tool.name}
                    tool={tool}
                    chosen={settings.tools ?? items.map(({ name }) => name)}
                    {...editing}
                  />
                ))}
            </fieldset>
          ))}
        </div>
      )}
    </Loaded>
  );
}

function ToolRow({
  tool,
  chosen,
  settings,
  change,
}: Editing & { tool: CatalogTool; chosen: string[] }): ReactElement {
  const { [tool.name]: ms, ...otherTimes } = settings.timeouts;
  const others = chosen.filter((name) => name !== tool.name);
  return (
    <div className={styles.tool}>
      <Checkbox
        label={
          <span title={tool.description}>
            {tool.title} <code>{tool.name}</code>
          </span>
        }
        checked={chosen.includes(tool.name)}
        onChange={(checked) => change({ tools: checked ? [...others, tool.name] : others })}
      />
      <SecondsInput
        aria-label={`Seconds for ${tool.name}`}
        placeholder={tool.timeoutMs === null ? 'No limit' : `${tool.timeoutMs / 1000} s`}
        disabled={!chosen.includes(tool.name)}
        ms={ms}
        onChange={(next) => change({ timeouts: next ? { ...otherTimes, [tool.name]: next } : otherTimes })}
      />
    </div>
  );
}

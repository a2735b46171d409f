import { Check, Eye, Plus, Settings2, Variable } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Dashboard, VariableValues } from '../../../common/operations/dashboards.ts';
import { countOf } from '../../../common/words.ts';
import { Badge, Button, IconButton, Menu, MenuItem, MenuSeparator, openDialog } from '../../ui/index.ts';
import styles from '../page.module.css';
import { editVariable, editWidget } from './dialogs.tsx';
import type { Draft } from './draft.ts';
import { KINDS } from './kinds.ts';
import { DiscardDialog, PublishDialog } from './publishing.tsx';
import { SettingsDialog } from './settings-dialog.tsx';

interface DraftBarProps {
  dashboard: Dashboard;
  draft: Draft;
  values: VariableValues;
  onShowPublished(): void;
}

export function DraftBar({ dashboard, draft, values, onShowPublished }: DraftBarProps): ReactElement {
  const { id, published } = dashboard;
  const isChanged = draft.changes.length > 0;
  const opening = (Shown: typeof PublishDialog) => (): void =>
    openDialog((close) => <Shown id={id} onClose={close} />);
  return (
    <section className={styles.bar} aria-label="Draft">
      <Menu align="start" trigger={<Button icon={Plus}>Add</Button>}>
        {KINDS.map(({ value: kind, label, icon }) => (
          <MenuItem key={kind} icon={icon} onSelect={() => editWidget({ id, kind, values })}>
            {label}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={Variable} onSelect={() => editVariable({ id, values })}>
          Variable
        </MenuItem>
      </Menu>
      <IconButton icon={Settings2} label="Dashboard settings" onClick={opening(SettingsDialog)} />
      {published && <IconButton icon={Eye} label="See what is published" onClick={onShowPublished} />}
      <div className={styles.state}>
        {!published && <Badge tone="warning">Not published yet</Badge>}
        {published && isChanged && (
          <Badge tone="warning">{countOf(draft.changes.length, 'unpublished change')}</Badge>
        )}
        {published && !isChanged && (
          <Badge tone="success" icon={Check}>
            Published
          </Badge>
        )}
        {published && draft.changes.some(({ by }) => by) && (
          <Button variant="ghost" onClick={opening(DiscardDialog)}>
            Discard
          </Button>
        )}
        {(!published || isChanged) && (
          <Button variant="primary" onClick={opening(PublishDialog)}>
            Publish
          </Button>
        )}
      </div>
    </section>
  );
}

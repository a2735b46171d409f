import { LayoutDashboard } from 'lucide-react';
import type { ReactElement } from 'react';
import type { NewWidget } from '../../common/operations/dashboards.ts';
import type { Result } from '../../common/operations/results.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { Button, IconButton, openDialog, toastError } from '../ui/index.ts';

export interface Addition {
  widget: NewWidget;
  /** The notebook's parameters that it uses, which can become the dashboard's variables. */
  parameters?: ParameterDefinition[];
  /** The notebook whose files and cells its SQL for DuckDB could read. */
  ranIn?: string | undefined;
}

/** The query behind a result, if it can run by itself: it has SQL, and read no other result. */
export function queryOf({ sql, connectorId, inputs }: Result): NewWidget | undefined {
  return sql && inputs.length === 0 ? { sql, connectorId } : undefined;
}

interface AddToDashboardProps {
  addition(): Addition;
  /** Writes its label out, for a place that is no toolbar. */
  spelled?: 'sm' | 'md';
}

export function AddToDashboard({ addition, spelled }: AddToDashboardProps): ReactElement {
  async function open(): Promise<void> {
    const { AddDialog } = await import('./add-dialog.tsx');
    openDialog((close) => <AddDialog {...addition()} onClose={close} />);
  }
  const button = { icon: LayoutDashboard, onClick: () => open().catch(toastError) };
  if (spelled)
    return (
      <Button size={spelled} {...button}>
        Add to dashboard
      </Button>
    );
  return <IconButton size="sm" label="Add to dashboard" {...button} />;
}

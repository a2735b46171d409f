// What the view of a dashboard needs, and all that it knows of where that comes from.

import type { ComponentType } from 'react';
import type { Board, VariableState, VariableValues } from '../../../common/operations/dashboards.ts';
import type { Row } from '../../../common/results/columns.ts';
import type { Pivot } from '../../../common/results/pivot.ts';
import type { View } from '../../../common/results/views.ts';
import type { ChartedResult } from '../../queries/index.ts';

export type ShownWidget = Pick<
  Board['widgets'][number],
  'id' | 'kind' | 'title' | 'text' | 'chart' | 'pivot' | 'setsVariable' | 'layout' | 'uses'
>;

export type ShownVariable = Omit<Board['variables'][number], 'optionsFrom'>;

export interface ShownBoard {
  widgets: ShownWidget[];
  variables: ShownVariable[];
  settings: Pick<Board['settings'], 'refresh_seconds'>;
}

export interface WidgetData {
  result: ChartedResult & { createdAt: string };
  /** The first rows, which save a table from asking for them. */
  rows?: Row[];
}

export interface ExportProps {
  result: WidgetData['result'];
  /** How a table is sorted and filtered. */
  view: View;
  pivot?: Pivot | undefined;
  fileName: string;
}

export interface BoardSource {
  /** Tells this source from any other, and changes whenever options may have. */
  key: readonly unknown[];
  /** A widget runs again when this changes. `key` unless given. */
  keyOf?(widget: ShownWidget): readonly unknown[];
  /** `values` has those that the widget uses and that differ from their defaults. */
  execute(
    widget: ShownWidget,
    values: VariableValues,
    options: { refresh: boolean; signal: AbortSignal },
  ): Promise<WidgetData>;
  /** Without it the variables cannot be changed, and are not shown. */
  options?(values: VariableValues, signal: AbortSignal): Promise<VariableState[]>;
  /** Items for a widget's menu. Without them its data cannot be exported. */
  ExportItems?: ComponentType<ExportProps>;
}

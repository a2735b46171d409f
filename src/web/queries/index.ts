/** Results as grids and charts, and the data that they come from. Nothing here knows of notebooks. */
export { ChartEditor } from './charts/chart-editor.tsx';
export { useGuess } from './charts/queries.ts';
export { ChartMessage, ResultChart } from './charts/result-chart.tsx';
export { openConnectorDialog } from './connectors/connector-dialog.tsx';
export { countOf, durationOf } from './counts.ts';
export { DataGrid } from './grid/data-grid.tsx';
export { gridHeight, ResultGrid } from './grid/result-grid.tsx';
export { sourceOfRows } from './grid/row-source.ts';
export { prefetchFirstRows, rememberFirstRows } from './grid/use-result-rows.ts';
export { CutMark, ExportMenu } from './result-controls.tsx';
export { ColumnList, mentions, SchemaTree, Tree, TreeItem, TreeNote } from './schema-tree.tsx';
export { selectAllFrom, spelled } from './starter-sql.ts';
export { askForSettings, asksForSettings, replaceFile, sendAsking } from './tables/settings-retry.tsx';
export { NoteLines, openTableDialog } from './tables/table-preview.tsx';
export { uploadTable } from './tables/upload.ts';
export { schemaQuery, useSchema } from './use-schema.ts';

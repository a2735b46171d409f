export const GRID_COLUMNS = 12;
export const MAX_WIDGET_HEIGHT = 40;
export const MAX_WIDGETS = 100;
export const MAX_VARIABLES = 50;
export const MAX_OPTIONS = 10_000;
export const MAX_WIDGET_TEXT_LENGTH = 100_000;

/** The value of a variable for which every option is chosen. */
export const ALL = '__all__';

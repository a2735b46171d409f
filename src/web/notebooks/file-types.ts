export const TABLE_EXTENSIONS = ['.csv', '.tsv'];

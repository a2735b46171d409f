import { SankeyChart } from 'echarts/charts';

export const PARTS = [SankeyChart];

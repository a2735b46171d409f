import { TreeChart } from 'echarts/charts';

export const PARTS = [TreeChart];

import { PieChart } from 'echarts/charts';

export const PARTS = [PieChart];

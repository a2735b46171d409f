import { CustomChart } from 'echarts/charts';

export const PARTS = [CustomChart];

import { type Api, ApiError } from './api';
import type { Json } from './json';

export interface Statement {
  query: string;
  params?: (string | string[])[];
}

export interface SqlResult {
  rows: Json[][];
  served_by?: 'cache' | 'view' | 'scan';
}

// Runs a query on `orders`. Until the first order arrives there is no such table, and so no rows.
export async function queryOrders(
  api: Api,
  statement: Statement,
  signal: AbortSignal,
): Promise<SqlResult> {
  try {
    return await api.callExactly<SqlResult>('/v1/sql', { body: statement, signal });
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return { rows: [] };
    throw error;
  }
}

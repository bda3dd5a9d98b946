// GET /v1/admin/migrations.

export interface Migration {
  id: number;
  kind: string;
  subject: string;
  state: 'queued' | 'running' | 'paused' | 'aborting' | 'failing' | 'done' | 'aborted' | 'failed';
  phase: string | null;
  scheduled: boolean;
  rate_limit: number;
  total_orders: number;
  copied_orders: number;
  moved_orders: number;
  created_at: string;
  started_at: string | null;
  ended_at: string | null;
  problem?: string;
}

export interface Schedule {
  index: string;
  older_than: string;
  status: string[];
  daily: string;
  tz: string;
  next_at: string | null;
}

export interface Migrations {
  migrations: Migration[];
  schedules: Schedule[];
}

export const stateTones = {
  queued: 'plain',
  running: 'info',
  paused: 'warn',
  aborting: 'warn',
  failing: 'bad',
  done: 'good',
  aborted: 'plain',
  failed: 'bad',
} as const;

export const isUnderWay = (migration: Migration) => migration.ended_at === null;

// GET /v1/admin/status.
import { useSession } from '../lib/session';
import { useQuery } from '../lib/use_query';
import { Badge } from '../ui/layout';

export type Health = 'green' | 'yellow' | 'red';

export interface Shard {
  id: number;
  health: Health;
  orders: number | null;
  bytes: number | null;
  primary: string;
  replicas: string[];
  joining: string[];
  problem?: string;
}

export interface Cluster {
  name: string;
  tier: 'hot' | 'dedicated' | 'cold';
  orders: number;
  bytes: number | null;
  shards: Shard[];
}

export interface Node {
  name: string;
  cluster: string;
  zone: string;
  up: boolean;
  drained: boolean;
  copies: number;
  primaries: number;
  disk_free_bytes?: number;
  disk_bytes?: number;
  problem?: string;
}

export interface Status {
  health: Health;
  settled: boolean;
  restoring: boolean;
  problem?: string;
  clusters: Cluster[];
  nodes: Node[];
  advice: { problem: string; command: string }[];
  migration?: { id: number; kind: string; subject: string; state: string };
}

// Follows an admin endpoint.
export function useWatched<T>(path: string) {
  const { api } = useSession();
  return useQuery(
    path,
    (signal) => api.call<T>(path, { signal }),
    () => 5000,
  );
}

export const useStatus = () => useWatched<Status>('/v1/admin/status');

export const healths = {
  green: { tone: 'good', label: 'Healthy' },
  yellow: { tone: 'warn', label: 'Degraded' },
  red: { tone: 'bad', label: 'Down' },
} as const;

export function HealthBadge({ health }: { health: Health }) {
  return <Badge tone={healths[health].tone}>{healths[health].label}</Badge>;
}

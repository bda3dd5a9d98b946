// The HTTP API, called with one key.
import { parseExactly } from './json';

// A refusal by the server, or with the status 0 a request that got no reply.
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Request {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  body?: object;
  signal?: AbortSignal;
}

async function errorOf(response: Response): Promise<ApiError> {
  const problem = (await response.json().catch(() => null)) as { detail?: unknown } | null;
  const detail = typeof problem?.detail === 'string' ? problem.detail : '';
  return new ApiError(response.status, detail || `The server answered ${response.status}.`);
}

export class Api {
  readonly #key: string;
  readonly #onRefused: () => void;

  constructor(key: string, onRefused: () => void) {
    this.#key = key;
    this.#onRefused = onRefused;
  }

  // Resolves once a successful reply has begun. A request with a body is a POST unless it says so.
  async open(path: string, { body, method, signal }: Request = {}): Promise<Response> {
    // Relative to /console/, so that it also works where a gateway adds a prefix.
    const response = await fetch(`..${path}`, {
      method: method ?? (body ? 'POST' : 'GET'),
      headers: {
        Authorization: `Bearer ${this.#key}`,
        ...(body && { 'Content-Type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      // Otherwise a 401, which also offers Basic, opens the browser's own password prompt.
      credentials: 'omit',
      cache: 'no-store',
      signal,
    }).catch(() => {
      throw new ApiError(0, 'The server cannot be reached.');
    });
    if (response.ok) return response;
    if (response.status === 401) this.#onRefused();
    throw await errorOf(response);
  }

  async call<T>(path: string, request?: Request): Promise<T> {
    return (await (await this.open(path, request)).json()) as T;
  }

  // For replies that hold users' numbers.
  async callExactly<T>(path: string, request?: Request): Promise<T> {
    return parseExactly(await (await this.open(path, request)).text()) as T;
  }
}

// A name as one segment of a path.
export function segment(name: string): string {
  // However these are escaped, a browser resolves them, and would ask for something else.
  if (name === '.' || name === '..') throw new Error(`A browser cannot ask for “${name}”.`);
  return encodeURIComponent(name);
}

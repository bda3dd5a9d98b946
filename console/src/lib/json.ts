// JSON whose numbers keep their digits. A number that a double would change, such as an integer
// beyond 2^53, becomes a RawNumber, which JSON.stringify writes back as it came.

export interface RawNumber {
  readonly rawJSON: string;
}
export type JsonObject = { readonly [name: string]: Json | undefined };
export type Json = null | boolean | number | string | RawNumber | Json[] | JsonObject;

const json = JSON as JSON & {
  rawJSON(text: string): RawNumber;
  isRawJSON(value: unknown): value is RawNumber;
};

export const canKeepDigits = 'rawJSON' in JSON;

export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_name, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && context?.source && context.source !== String(value)
      ? json.rawJSON(context.source)
      : value,
  );
}

export function isObject(value: Json | undefined): value is JsonObject {
  return !!value && typeof value === 'object' && !Array.isArray(value) && !json.isRawJSON(value);
}

// Any value as text, since an order may hold anything in any field. Empty for null or nothing.
export function textOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

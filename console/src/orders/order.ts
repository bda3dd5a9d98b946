// Reading an order, which comes back as it was stored and so may have any shape.
import { isObject, type JsonObject, textOf } from '../lib/json';

export type Order = JsonObject;

export interface OrderList {
  orders: Order[];
  total: number;
  counts?: { status: Record<string, number> };
}

export const itemsOf = (order: Order) => [order.items].flat().filter(isObject);

export function receiverField(order: Order, name: string): string {
  return textOf(isObject(order.receiver) ? order.receiver[name] : order[`receiver.${name}`]);
}

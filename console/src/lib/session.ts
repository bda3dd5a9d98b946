// Who is signed in. The key lasts as long as the tab, and is kept nowhere else.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

import { Api, ApiError } from './api';

export interface Identity {
  admin: boolean;
  id: string | null;
  name: string;
  merchants: string[] | null; // Null for all of them.
  scopes: string[];
}

export interface Session {
  api: Api;
  identity: Identity;
}

const storageName = 'ordex.key';

export const storedKey = () => sessionStorage.getItem(storageName);
export const forgetKey = () => sessionStorage.removeItem(storageName);

// `onRefused` is called if the server stops accepting the key later.
export async function openSession(key: string, onRefused: () => void): Promise<Session> {
  const refuse = () => {
    forgetKey();
    return new Error('That key is not valid.');
  };
  if (!/^[ -~]+$/.test(key)) throw refuse();
  const identity = await new Api(key, forgetKey).call<Identity>('/v1/key').catch((error) => {
    throw error instanceof ApiError && error.status === 401 ? refuse() : error;
  });
  if (!identity.admin && !identity.scopes.includes('read'))
    throw new Error('That key cannot read orders. The console needs the scope “read”.');
  sessionStorage.setItem(storageName, key);
  return { api: new Api(key, onRefused), identity };
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('nobody is signed in');
  return session;
}

export const seesPersonal = (who: Identity) => who.admin || who.scopes.includes('personal');
export const hasOneMerchant = (who: Identity) => who.merchants?.length === 1;

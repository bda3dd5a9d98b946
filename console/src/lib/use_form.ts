import { useState } from 'preact/hooks';

export interface Binding {
  value: string;
  onValue: (value: string) => void;
}

// A form's texts, and for each the properties that tie a field to it.
export function useForm<Name extends string>(initial: Record<Name, string>) {
  const [values, setValues] = useState(initial);
  const bind = (name: Name): Binding => ({
    value: values[name],
    onValue: (value) => setValues((old) => ({ ...old, [name]: value })),
  });
  return [values, bind] as const;
}

export const splitList = (text: string, separator = ',') =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

// An empty field leaves the choice to the server.
export const optionalNumber = (text: string) => (text === '' ? undefined : Number(text));

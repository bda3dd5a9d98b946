// Form controls with their labels.
import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';

import type { Binding } from '../lib/use_form';

interface Labelled {
  label: string;
  hint?: string;
  wide?: boolean;
}

interface Ids {
  id: string;
  'aria-describedby'?: string;
}

function Field(props: Labelled & { children: (ids: Ids) => ComponentChildren }) {
  const id = useId();
  return (
    <div class={props.wide ? 'field wide' : 'field'}>
      <label for={id}>{props.label}</label>
      {props.children({ id, 'aria-describedby': props.hint && `${id}-hint` })}
      {props.hint && <small id={`${id}-hint`}>{props.hint}</small>}
    </div>
  );
}

interface InputProps extends Labelled, Binding {
  type?: 'text' | 'number' | 'date' | 'time' | 'password';
  placeholder?: string;
  required?: boolean;
  autofocus?: boolean;
  min?: number;
  pattern?: string;
}

export function Input({ label, hint, wide, onValue, type = 'text', ...input }: InputProps) {
  return (
    <Field {...{ label, hint, wide }}>
      {(ids) => (
        <input
          {...ids}
          {...input}
          type={type as 'text'}
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => onValue(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

// Reports its value when the user has finished: on Enter, or on leaving it.
export function SettledInput(props: Labelled & Binding & { placeholder?: string; type?: 'date' }) {
  const [draft, setDraft] = useState({ over: props.value, text: props.value });
  if (draft.over !== props.value) setDraft({ over: props.value, text: props.value });
  return (
    <Field {...props}>
      {(ids) => (
        <input
          {...ids}
          type={props.type as 'date'}
          value={draft.text}
          placeholder={props.placeholder}
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => setDraft({ over: props.value, text: event.currentTarget.value })}
          onChange={(event) => props.onValue(event.currentTarget.value.trim())}
        />
      )}
    </Field>
  );
}

export function TextArea({ value, onValue, ...field }: Labelled & Binding) {
  return (
    <Field {...field}>
      {(ids) => (
        <textarea
          {...ids}
          required
          rows={2}
          value={value}
          spellcheck={false}
          onInput={(event) => onValue(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

// A select that has no label of its own in view.
export function BareSelect(props: Binding & Partial<Ids> & { options: Options; name?: string }) {
  const { options, onValue, name, ...select } = props;
  return (
    <select {...select} aria-label={name} onChange={(event) => onValue(event.currentTarget.value)}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Select(props: Labelled & Binding & { options: Options }) {
  const { value, onValue, options } = props;
  return (
    <Field {...props}>{(ids) => <BareSelect {...ids} {...{ value, onValue, options }} />}</Field>
  );
}

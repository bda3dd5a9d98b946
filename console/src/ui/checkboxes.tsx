import type { Options } from './field';

interface Props {
  legend: string;
  options: Options;
  chosen: string[];
  onChosen: (values: string[]) => void;
}

// A choice of one or more: the last that is ticked stays so.
export function Checkboxes({ legend, options, chosen, onChosen }: Props) {
  const toggled = (value: string) =>
    options.map(([each]) => each).filter((each) => chosen.includes(each) !== (each === value));
  return (
    <fieldset class="checkboxes wide">
      <legend>{legend}</legend>
      {options.map(([value, label]) => (
        <label key={value}>
          <input
            type="checkbox"
            checked={chosen.includes(value)}
            onClick={(event) => toggled(value).length === 0 && event.preventDefault()}
            onChange={() => onChosen(toggled(value))}
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}

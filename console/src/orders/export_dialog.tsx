import { useLayoutEffect, useState } from 'preact/hooks';

import { formatBytes, formatCount } from '../lib/format';
import { useSession } from '../lib/session';
import { FormDialog } from '../ui/dialog';
import { Select } from '../ui/field';
import { pathOf, type Selection } from './filters';

const formats = [
  ['csv', 'CSV, for spreadsheets'],
  ['ndjson', 'JSON Lines, for programs'],
] as const;

// Fails if the stream breaks off, so that part of an export is never saved as the whole.
async function readWhole(response: Response, onProgress: (bytes: number) => void): Promise<Blob> {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      onProgress((bytes += chunk.length));
      stream.enqueue(chunk);
    },
  });
  const counted = new Response(response.body?.pipeThrough(counter), { headers: response.headers });
  return counted.blob().catch(() => {
    throw new Error('The export broke off, and nothing was saved. Try again.');
  });
}

function save(blob: Blob, name: string) {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // The download starts later.
}

export function ExportDialog(props: { selection: Selection; total?: number; onClose: () => void }) {
  const { api } = useSession();
  const [format, setFormat] = useState('csv');
  const [bytes, setBytes] = useState(0);
  const [controller] = useState(() => new AbortController());
  useLayoutEffect(() => () => controller.abort(), []);

  async function download() {
    const path = pathOf('export', props.selection, { format });
    const response = await api.open(path, { signal: controller.signal });
    const blob = await readWhole(response, setBytes).finally(() => setBytes(0));
    save(blob, format === 'csv' ? 'orders.csv' : 'orders.jsonl');
    props.onClose();
  }
  return (
    <FormDialog title="Export orders" submit="Download" onSubmit={download} onClose={props.onClose}>
      <p>
        Everything that the search, the status and the filters select
        {props.total !== undefined && `: ${formatCount(props.total, 'order')}`}, in no particular
        order.
      </p>
      <Select label="Format" options={formats} value={format} onValue={setFormat} />
      {bytes > 0 && <p class="muted">{formatBytes(bytes)} so far…</p>}
    </FormDialog>
  );
}

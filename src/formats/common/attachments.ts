import type { ForeignAttachment } from '../reader';

const DATA_URL = /^data:([^;,]*)(?:;[^;,]*)*?;base64,/;

export function fromBase64(
  data: string,
  mime = 'application/octet-stream',
  name?: string,
): ForeignAttachment {
  const [kind, extension = 'bin'] = mime.split(/[/+]/);
  name ||= `${kind === 'image' ? 'image' : 'attachment'}.${extension}`;
  return { name, mime, bytes: Buffer.from(data, 'base64') };
}

/** Any other URL gives nothing: an import fetches nothing. */
export function fromDataUrl(url: string, name?: string): ForeignAttachment | undefined {
  const match = DATA_URL.exec(url.slice(0, 256));
  return match ? fromBase64(url.slice(match[0].length), match[1] || undefined, name) : undefined;
}

export function fromText(text: string, name: string): ForeignAttachment {
  return { name, mime: 'text/plain', bytes: Buffer.from(text) };
}

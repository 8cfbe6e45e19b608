export interface Image {
  mime: string;
  base64: string;
}

/** The kinds that all three agents' providers accept. */
export const isImage = (mime: string): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mime);

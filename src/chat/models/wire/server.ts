/** An OpenAI-compatible server, with the key stored for its address. */
export interface Server {
  name: string;
  baseUrl: string;
  key?: string;
}

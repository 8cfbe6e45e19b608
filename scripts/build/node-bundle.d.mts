export function bundleForNode(outdir: string, entryPoints: Record<string, string>): Promise<void>;

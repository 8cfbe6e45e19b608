export function classes(base: string, flags: Record<string, boolean | undefined>): string {
  return [base, ...Object.keys(flags).filter((name) => flags[name])].join(' ');
}

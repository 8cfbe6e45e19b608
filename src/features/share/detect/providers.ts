// Secretlint knows the providers' own forms.
import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from './secret';

/**
 * The filter would let a comment in the conversation turn the scan off. The rules for addresses take the host
 * and the user for parts of the secret.
 */
const LEFT_OUT = /(filter-comments|basicauth|database-connection-string)$/;
const SCANNERS = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule }));

export async function providersSecrets(content: string): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'conversation.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  return messages.flatMap(({ ruleId, range, data }) => {
    const kind = `${ruleId.replace('@secretlint/secretlint-rule-', '').replaceAll('-', ' ')} secret`;
    // Some rules' ranges start at the secret's name, and end before the secret does.
    const named = Object.values(data ?? {}).filter(
      (it): it is string => typeof it === 'string' && it.length >= 16,
    );
    const values = named.filter((value) => content.includes(value));
    return (values.length > 0 ? values : [content.slice(...range)]).map((value) => ({ kind, value }));
  });
}

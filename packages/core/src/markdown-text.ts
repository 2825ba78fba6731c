/**
 * Text that stays text in Markdown, on one line. A zero-width space keeps a host from taking a word for a mention of someone,
 * a reference to an issue or a link.
 */
export const markdownText = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+#=/]|(?<=^\d+)[.)]/gu, '\\$&')
    .replace(/[&<>]/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[sign]};`)
    .replace(/[@#!%:](?=[\p{L}\d/"])|(?<=www)(?=\.)/giu, '$&\u200b')

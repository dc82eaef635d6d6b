export interface ResourceTemplate {
  /** Those in the query can be left out. */
  variables: { name: string; required: boolean }[];
  expand(values: Record<string, string>): string;
}

/** Reads an RFC 6570 template. It loads the SDK. */
export async function readUriTemplate(text: string): Promise<ResourceTemplate> {
  const { UriTemplate } = await import('@modelcontextprotocol/client');
  const template = new UriTemplate(text);
  const inQuery =
    text
      .match(/\{[?&][^}]*\}/g)
      ?.join()
      .split(/[{}?&*,]/) ?? [];
  return {
    variables: template.variableNames.map((name) => ({ name, required: !inQuery.includes(name) })),
    expand: (values) => template.expand(values),
  };
}

export const byId = <Kind extends HTMLElement>(id: string): Kind =>
  document.getElementById(id) as Kind;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

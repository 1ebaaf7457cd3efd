/** Whatever its script, a name does not reorder the text around it. */
export function FileName({ name }: { name: string }) {
  return <bdi>{name}</bdi>;
}

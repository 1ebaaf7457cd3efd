import type { ComponentChildren } from "preact";
import type { Query } from "../state/query.ts";
import { Button } from "./button.tsx";
import { Spinner } from "./icon.tsx";
import { Notice } from "./notice.tsx";

export function Waiting({ children }: { children: ComponentChildren }) {
  return (
    <p class="waiting" role="status">
      <Spinner />
      {children}
    </p>
  );
}

interface LoadedProps<T> {
  query: Omit<Query<T>, "set">;
  children: (data: T) => ComponentChildren;
}

/** Shows a query's progress, its failure and its last good answer. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  const { data, error, reload } = query;
  return (
    <>
      {error && (
        <Notice tone="bad" action={<Button onClick={reload}>Try again</Button>}>
          {error}
        </Notice>
      )}
      {data === undefined ? !error && <Waiting>Loading…</Waiting> : children(data)}
    </>
  );
}

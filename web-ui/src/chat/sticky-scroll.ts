import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/** This close to the end counts as being there. */
const slackPixels = 8;

function distanceFromEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): number {
  return scrollHeight - scrollTop - clientHeight;
}

/** Keeps a box scrolled to its end as its one child grows, until the reader scrolls away. */
export function useStickyScroll() {
  const box = useRef<HTMLElement>(null);
  const isStuck = useSignal(true);
  const lastTop = useRef(0);

  function update() {
    const element = box.current;
    if (!element) {
      return;
    }
    // Growth also leaves the end behind, so only a move upwards is taken for the reader's.
    if (distanceFromEnd(element) <= slackPixels) {
      isStuck.value = true;
    } else if (element.scrollTop < lastTop.current) {
      isStuck.value = false;
    }
    lastTop.current = element.scrollTop;
  }

  function stick() {
    isStuck.value = true;
    box.current?.scrollTo(0, box.current.scrollHeight);
    update();
  }

  function release() {
    isStuck.value = false;
  }

  /** Runs `prepend`, and keeps what is in view where it is. */
  async function keepingPlace(prepend: () => Promise<void>) {
    const anchor = box.current?.querySelector("article");
    const place = () => anchor?.getBoundingClientRect().top ?? 0;
    const before = place();
    release();
    await prepend();
    requestAnimationFrame(() => box.current?.scrollBy(0, place() - before));
  }

  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const observer = new ResizeObserver(() => (isStuck.value ? stick() : update()));
    observer.observe(element);
    observer.observe(element.firstElementChild as Element);
    element.addEventListener("scroll", update);
    // What the reader unfolds should stay in view.
    element.addEventListener("click", ({ target }) => {
      if ((target as Element).closest("summary, [aria-expanded]")) {
        release();
      }
    });
    return () => observer.disconnect();
  }, []);

  return { box, isStuck, stick, release, keepingPlace };
}

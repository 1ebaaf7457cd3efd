import { session } from "../api/request.ts";
import { Notice } from "../parts/notice.tsx";

export function BootFileProblem({ problem = session.value?.bootFileProblem }) {
  return problem ? <Notice tone="warning">{problem}</Notice> : null;
}

import { McpServer } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { filesExtension, Grant } from "./grants.mjs";
import { serveModern, takes } from "./modern-server.mjs";
import { waitFor } from "./wait.mjs";

class CountingStore extends InMemoryTaskStore {
  polls = 0;

  get(...args) {
    this.polls += 1;
    return super.get(...args);
  }
}

/**
 * A server on the official SDK, over "http" or "stdio", whose tool `render` starts a task and
 * leaves it to the test. `tasks` has the SDK's handle of each, with the call's `grant`.
 */
export async function startTaskServer(transport) {
  const store = new CountingStore();
  const extension = new TasksExtension(store, { defaultPollIntervalMs: 100 });
  const tasks = [];
  async function render(_args, context) {
    const created = await extension.create(context);
    const grant = new Grant(context.mcpReq._meta[filesExtension]);
    tasks.push({ ...store.handle(created.taskId), grant });
    return created;
  }
  const served = await serveModern(transport, () => {
    const capabilities = { extensions: { [filesExtension]: {} } };
    const options = { capabilities, extensions: [extension] };
    const server = new McpServer({ name: "task-fixture", version: "1.0.0" }, options);
    server.registerTool("render", { inputSchema: takes({ file: { type: "string" } }) }, render);
    return server;
  });
  return {
    config: served.config,
    tasks,
    /** Waits for this many more polls. */
    polled(count) {
      const wanted = store.polls + count;
      return waitFor(`${count} more polls`, () => store.polls >= wanted);
    },
    async stop() {
      await served.stop();
      store.close();
    },
  };
}

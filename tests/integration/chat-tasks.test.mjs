// Patchbay follows a server's task to its end, and the model only hears the outcome.
import assert from "node:assert/strict";
import test from "node:test";
import { assertGoesOn, calling, callOf, outline } from "../support/chat.mjs";
import { textResult } from "../support/content.mjs";
import { assertHolds, chatWithFiles, filesOn, outcomeOf, runCall } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { startMock } from "../support/mock.mjs";
import { metaKey } from "../support/revisions.mjs";
import { startTaskServer } from "../support/task-server.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;

const stopped = ["user done", "assistant done", "tool stopped", "assistant stopped"];

/** A turn whose task, on the official SDK, has been polled once. */
async function startTask(t, transport = "http", settings = {}) {
  const starting = startTaskServer(transport);
  const server = await gateway.add(t, "peer", starting, { isTrusted: true, ...settings });
  const { chat, provider } = await chatWithFiles(t, admin, { "scene.txt": "A scene." });
  provider.script(calling(callOf("render", { file: "scene.txt" })), "It is ready.");
  const turn = await chat.start("Go");
  await server.polled(1);
  return { server, chat, provider, turn, task: server.tasks[0] };
}

function shown(turn, wanted) {
  return waitFor(`"${wanted}" on the card`, () => {
    return turn.received("call").find(({ message }) => message === wanted);
  });
}

for (const transport of ["http", "stdio"]) {
  test(`${transport}: a task shows progress, and costs no request to the model`, async (t) => {
    const { server, chat, provider, turn, task } = await startTask(t, transport);
    await task.status(`Frame 1 with ${task.grant.token}`);
    const { id, progress, total } = await shown(turn, "Frame 1 with [hidden]");
    assert.deepEqual([id, progress, total], [turn.calls[0].id, null, null]);
    await server.polled(2);
    assert.deepEqual([turn.callStates, provider.requests.length], [["calling"], 1]);

    await task.grant.write("film.txt", await task.grant.read("scene.txt"));
    await task.complete({ ...textResult("Rendered."), structuredContent: { frames: 2 } });
    const { card, told } = outcomeOf(await turn.over(), provider);
    assert.deepEqual([card.state, card.structuredContent], ["done", '{"frames":2}']);
    assert.match(told, /Rendered\..*film\.txt/s);
    await assertHolds(chat, filesOn(card)[0], "A scene.");
    assert.deepEqual([provider.requests.length, card.awaitsFiles], [2, false]);
    await task.grant.assertEnded();
  });

  test(`${transport}: Stop cancels a task, and a restart does not revive it`, async (t) => {
    const { chat, provider, turn, task } = await startTask(t, transport);
    await chat.stop();
    assert.deepEqual((await turn.over()).outline, stopped);
    await waitFor("the task to be cancelled", () => task.signal.aborted);
    await task.grant.assertEnded();
    await patchbay.restart();
    assert.deepEqual(
      [(await admin.get(chat.path)).isRunning, provider.requests.length],
      [false, 1],
    );
  });
}

test("a task outlasts the call's timeout", async (t) => {
  const { server, turn, task } = await startTask(t, "http", { timeoutSeconds: 1 });
  await server.polled(12);
  await task.complete(textResult("Rendered."));
  assert.deepEqual((await turn.over()).callStates, ["done"]);
});

test("a task's large result becomes a file", async (t) => {
  const { chat, turn, task } = await startTask(t);
  const text = "A line of the script.\n".repeat(100_000);
  await task.complete(textResult(text));
  await assertHolds(chat, filesOn((await turn.over()).calls[0])[0], text);
});

for (const [what, end, state] of [
  ["fails", (task) => task.fail({ code: -32603, message: "Out of film" }), "failed"],
  ["errs", (task) => task.complete({ ...textResult("Out of film"), isError: true }), "error"],
]) {
  test(`the model is told why a task ${what}`, async (t) => {
    const { provider, turn, task } = await startTask(t);
    await end(task);
    const { card, told } = outcomeOf(await turn.over(), provider);
    assert.equal(card.state, state);
    assert.match(told, /Out of film/);
    await task.grant.assertEnded();
  });
}

test("deleting the chat cancels its task", async (t) => {
  const { chat, task } = await startTask(t);
  await chat.remove();
  await waitFor("the task to be cancelled", () => task.signal.aborted);
});

for (const [how, end] of Object.entries({ SIGTERM: "terminate", "kill -9": "kill" })) {
  test(`a task survives ${how}, and the model then answers`, async (t) => {
    const { server, chat, provider, task } = await startTask(t);
    await task.grant.write("first.txt", "Before.");
    await patchbay[end]();
    await task.status("Frame 2");
    await patchbay.start();
    assert.deepEqual([(await admin.get(chat.path)).isRunning, task.signal.aborted], [true, false]);
    const turn = await chat.follow();
    await shown(turn, "Frame 2");
    assert.deepEqual(turn.callStates, ["calling"]);

    const grant = task.grant.at(patchbay);
    await grant.write("second.txt", await grant.read("scene.txt"));
    await task.complete(textResult(`Rendered ${task.grant.url}second.txt with ${grant.token}.`));
    const { card, told } = outcomeOf(await turn.over(), provider);
    assert.ok(told.startsWith("Rendered patchbay://files/second.txt with [hidden]."), told);
    const made = filesOn(card).map(({ name }) => name);
    assert.deepEqual(made, ["first.txt", "second.txt"]);
    const stored = outline(await chat.messages());
    assert.deepEqual(stored, ["user done", "assistant done", "tool done", "assistant done"]);
    assert.deepEqual([turn.answer.text, server.tasks.length], ["It is ready.", 1]);
    await assertGoesOn(chat);
  });
}

test("Stop cancels a task that was taken up again after a restart", async (t) => {
  const { server, chat, task } = await startTask(t);
  await patchbay.restart();
  await server.polled(2);
  await chat.stop();
  await waitFor("the task to be cancelled", () => task.signal.aborted);
  assert.deepEqual(outline(await chat.messages()), stopped);
});

const now = new Date().toISOString();
const handle = {
  taskId: "t-1",
  createdAt: now,
  lastUpdatedAt: now,
  ttlMs: null,
  pollIntervalMs: 0,
};
const answering = (fields) => (poll) => poll.result({ ...handle, ...fields });
const stillWorking = answering({ status: "working" });
const completed = answering({ status: "completed", result: textResult("Rendered.") });

/** Runs a turn against a mock whose task is polled with these handlers, one after the other. */
async function pollMock(t, ...polls) {
  const server = await gateway.add(t, "peer", startMock({ era: "modern" }), { isTrusted: true });
  const times = [];
  server.calls.hold = answering({ resultType: "task", status: "working" });
  server.methods["tasks/cancel"] = (request) => request.result({});
  server.methods["tasks/get"] = (poll) => {
    times.push(performance.now());
    polls.shift()(poll);
  };
  return { server, times, ...(await runCall(await chatWithFiles(t, admin), callOf("hold"))) };
}

test("polls name their task, and are never closer than 100 ms", async (t) => {
  const { server, times, told } = await pollMock(t, stillWorking, stillWorking, completed);
  assert.equal(told, "Rendered.");
  const names = server.received("tasks/get").map(({ headers }) => headers["mcp-name"]);
  assert.deepEqual(names, ["t-1", "t-1", "t-1"]);
  assert.ok(times[2] - times[0] >= 190, `Three polls in ${times[2] - times[0]} ms`);
});

test("a poll that does not get through is tried again", async (t) => {
  const { told } = await pollMock(t, (poll) => poll.channel.cut(), completed);
  assert.equal(told, "Rendered.");
});

for (const [what, poll, reason] of [
  ["was cancelled", answering({ status: "cancelled" }), /cancel/i],
  ["is forgotten", (request) => request.error(-32602, "Task not found"), /Task not found/],
]) {
  test(`a task that ${what} on the server fails with the reason`, async (t) => {
    const { card, told } = await pollMock(t, poll);
    assert.equal(card.state, "failed");
    assert.match(told, reason);
  });
}

test("a task that asks for input is cancelled", async (t) => {
  const asking = answering({ status: "input_required", inputRequests: {} });
  const { server, card } = await pollMock(t, asking);
  assert.equal(card.state, "failed");
  assert.match(card.text, /input/);
  const cancel = await waitFor("the cancellation", () => server.received("tasks/cancel")[0]);
  assert.equal(cancel.params.taskId, "t-1");
});

test("only a chat's calls declare the extension", async (t) => {
  const { server } = await pollMock(t, completed);
  await gateway.wire("modern", "peer").call("echo");
  const declared = server.received("tools/call").map(({ params }) => {
    return params._meta[metaKey("clientCapabilities")].extensions?.[metaKey("tasks")];
  });
  assert.deepEqual(declared, [{}, undefined]);
});

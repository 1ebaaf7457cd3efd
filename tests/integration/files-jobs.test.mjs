// A grant outlives its call when the server is still at work: after a timeout, and for a job.
import assert from "node:assert/strict";
import test from "node:test";
import { calling, callOf } from "../support/chat.mjs";
import { textResult } from "../support/content.mjs";
import { assertHolds, chatWithFiles, filesOn, reread, runCall } from "../support/files.mjs";
import { startGateway } from "../support/gateway.mjs";
import { addFileServer, holdCall, structured } from "../support/grants.mjs";
import { restartAfter } from "../support/stored-bytes.mjs";
import { waitFor } from "../support/wait.mjs";

const gateway = await startGateway(test);
const { admin, patchbay } = gateway;

const working = structured({ status: "working", job_id: "a17" });

async function setUp(t, options, settings) {
  const server = await addFileServer(t, gateway, options, settings);
  const fake = await chatWithFiles(t, admin, { "scan.txt": "Scanned." });
  return {
    server,
    fake,
    chat: fake.chat,
    start: () => holdCall(fake, server, { file: "scan.txt" }),
    poll: () => holdCall(fake, server, { id: "a17" }),
  };
}

async function startJob(t, options) {
  const site = await setUp(t, options);
  const started = await site.start();
  return { ...site, ...started, ...(await started.finish(working)) };
}

/** The names of the files on a stored card, and whether each is late. */
async function landed(chat, card) {
  const { content } = await reread(chat, card);
  return content.filter(({ file }) => file).map(({ file, isLate }) => [file.name, isLate]);
}

for (const options of [
  { form: "meta", era: "modern", transport: "json" },
  { form: "binding", transport: "json" },
  { form: "binding", transport: "stdio" },
]) {
  test(`${options.form}, ${options.transport}: a job keeps its files through polls`, async (t) => {
    const { chat, call, grant, card, poll } = await startJob(t, options);
    assert.equal(card.awaitsFiles, true);
    await grant.write("early.txt", "Before any poll.");

    const first = await poll();
    assert.equal(first.call.session, call.session);
    assert.notEqual(first.grant.token, grant.token);
    assert.equal(await first.grant.read("scan.txt"), "Scanned.");
    const firstCard = (await first.finish(working)).card;
    await grant.write("between.txt", await grant.read("scan.txt"));

    const last = await poll();
    await first.grant.write("result.txt", await last.grant.read("early.txt"));
    const done = await last.finish(structured({ status: "done", job_id: "a17" }));
    assert.deepEqual(await landed(chat, card), [["early.txt", true]]);
    assert.deepEqual(await landed(chat, firstCard), [["between.txt", true]]);
    assert.deepEqual(await landed(chat, done.card), [["result.txt", false]]);
    assert.deepEqual([done.card.awaitsFiles, done.told.includes("result.txt")], [false, true]);
    for (const ended of [grant, first.grant, last.grant]) {
      await ended.assertEnded();
    }
  });
}

test("a call that has a job's number by chance does not end the job", async (t) => {
  const { fake, server, start } = await setUp(t);
  const { grant, finish } = await start();
  await finish(structured({ status: "working", job_id: 1 }));
  const other = await holdCall(fake, server, { id: 1 });
  await other.finish(structured({ status: "done", record: "Another thing" }));
  assert.equal(await grant.read("scan.txt"), "Scanned.");
});

test("a job that a poll starts keeps the files of the first", async (t) => {
  const { fake, server, poll } = await startJob(t);
  await (await poll()).finish(structured({ status: "working", job_id: "a18" }));
  const next = await holdCall(fake, server, { id: "a18" });
  assert.equal(await next.grant.read("scan.txt"), "Scanned.");
  await next.finish();
});

test("a job is recognised in the ways that servers announce one", async (t) => {
  const { start } = await setUp(t);
  const jobs = [
    structured({ jobId: 1 }),
    structured({ result: { task_id: "t-2", state: "queued" } }),
    textResult('{"job": "3"}'),
    textResult("Started job 4."),
    textResult("Queued. Job ID: ab5"),
    textResult("See job #6"),
    structured({ step: { status: "done" }, job_id: 11, status: "working" }),
  ];
  const others = [
    structured({ job_id: 7, status: "completed" }),
    structured({ taskId: 8, state: "canceled" }),
    structured({ job: { id: 12, status: "succeeded" } }),
    structured({ id: 9 }),
    textResult("The job is well done."),
    textResult(`${"A long report. ".repeat(1000)} It mentions job 10.`),
  ];
  for (const result of [...jobs, ...others]) {
    const { grant, finish } = await start();
    const { card } = await finish(result);
    const { status } = await grant.request("GET", "scan.txt");
    const expected = jobs.includes(result) ? [true, 200] : [false, 401];
    assert.deepEqual([card.awaitsFiles, status], expected, JSON.stringify(result).slice(0, 80));
  }
});

test("a job's number may come back as a number or as a string", async (t) => {
  const { server, fake, start } = await setUp(t);
  await (await start()).finish(textResult("Started job 17"));
  for (const job of [17, "17"]) {
    const { grant, finish } = await holdCall(fake, server, { job });
    assert.equal(await grant.read("scan.txt"), "Scanned.");
    await finish(textResult("Still at it."));
  }
});

test("another id, another chat and another server get nothing of a job", async (t) => {
  const { server, fake, grant } = await startJob(t);
  const stranger = await chatWithFiles(t, admin);
  for (const [caller, id] of [
    [fake, "a18"],
    [stranger, "a17"],
  ]) {
    const held = await holdCall(caller, server, { id });
    await held.grant.assertCannotRead("scan.txt");
    await held.finish(structured({ status: "done", job_id: id }));
  }
  await gateway.edit("peer", { name: "former" });
  const other = await holdCall(fake, await addFileServer(t, gateway), { id: "a17" });
  await other.grant.assertCannotRead("scan.txt");
  await other.finish();
  assert.equal(await grant.read("scan.txt"), "Scanned.");
});

test("the approval of a poll names the job's files", async (t) => {
  const { fake, chat } = await startJob(t);
  await gateway.edit("peer", { isTrusted: false });
  fake.provider.script(calling(callOf("echo", { id: "a17" })));
  assert.deepEqual((await (await chat.start("Go")).approval()).files, ["scan.txt"]);
});

test("a poll's answer can link to a file that the job wrote earlier", async (t) => {
  const { grant, poll } = await startJob(t);
  const { name, link } = await grant.write("result.txt", "Ready.");
  const content = [{ type: "resource_link", uri: link, name }];
  const { card } = await (await poll()).finish({ content, structuredContent: { status: "done" } });
  assert.equal(filesOn(card)[0]?.name, "result.txt");
  await grant.assertEnded();
});

test("the job's first key and the last eight stay good", async (t) => {
  const { grant, poll } = await startJob(t);
  const grants = [];
  for (let count = 0; count < 10; count += 1) {
    const polled = await poll();
    grants.push(polled.grant);
    await polled.finish(working);
  }
  await grants[0].assertEnded();
  for (const each of [grant, ...grants.slice(-8)]) {
    assert.equal(await each.read("scan.txt"), "Scanned.");
  }
});

test("jobs keep their children from being stopped as idle, but only the newest eight", async (t) => {
  await gateway.configure(t, { childIdleSeconds: 0.5 });
  const server = await addFileServer(t, gateway, { form: "binding", transport: "stdio" });
  const sessions = [];
  while (sessions.length < 9) {
    const { call, finish } = await holdCall(await chatWithFiles(t, admin), server);
    await finish(working);
    sessions.push(call.session);
  }
  await waitFor("idle children to stop", () => server.streams.size <= 8);
  const running = sessions.map((session) => server.streams.has(session));
  assert.deepEqual(running, [false, ...Array(8).fill(true)]);
});

test("Stop ends the jobs that its turn used, and no others", async (t) => {
  const { server, fake, chat, grant: earlier } = await startJob(t);
  const { call, grant } = await holdCall(fake, server);
  fake.provider.script({ text: "It is on its way", midway: "hold" });
  call.result(structured({ job_id: "b18" }));
  await fake.provider.held();
  await chat.stop();
  await grant.assertEnded();
  assert.equal(await earlier.read("scan.txt"), "Scanned.");
});

test("a job's grant ends with its message", async (t) => {
  const { chat, turn, grant } = await startJob(t);
  await chat.say("Never mind", { replaces: turn.messages[0].id });
  await grant.assertEnded();
});

test("a job's grant ends for good when its server is switched off", async (t) => {
  const { grant } = await startJob(t);
  await gateway.edit("peer", { isActive: false });
  await gateway.edit("peer", { isActive: true });
  await grant.ended();
});

test("a job's grant and its files survive kill -9", async (t) => {
  const { chat, card, grant, poll } = await startJob(t);
  await grant.write("before.txt", "Before.");
  await patchbay.kill();
  await patchbay.start();
  await grant.at(patchbay).write("after.txt", await grant.at(patchbay).read("before.txt"));
  assert.deepEqual(await landed(chat, card), [
    ["before.txt", true],
    ["after.txt", true],
  ]);
  assert.equal(await (await poll()).grant.read("scan.txt"), "Scanned.");
});

test("a job's grant expires after 15 minutes, unless a poll renews it", async (t) => {
  const { server, fake, grant: polled, poll } = await startJob(t);
  const { grant: forgotten, finish } = await holdCall(fake, server, { file: "scan.txt" });
  await finish(structured({ job_id: "b18" }));
  function passMinutes(minutes) {
    const sql = `UPDATE grants SET expires_at_ms = expires_at_ms - ${minutes * 60_000}`;
    return restartAfter(patchbay, sql);
  }
  await passMinutes(14);
  assert.equal(await forgotten.at(patchbay).read("scan.txt"), "Scanned.");
  await (await poll()).finish(working);
  await passMinutes(1);
  await forgotten.at(patchbay).assertEnded();
  assert.equal(await polled.at(patchbay).read("scan.txt"), "Scanned.");

  await restartAfter(patchbay, `UPDATE grants SET expires_at_ms = ${Date.now() + 1500}`);
  await polled.at(patchbay).ended();
  await (await poll()).grant.assertCannotRead("scan.txt");
});

test("a file that comes after a timeout lands on the card, and the model hears of it", async (t) => {
  const { fake, chat, start } = await setUp(t, { era: "modern" }, { timeoutSeconds: 0.5 });
  const { grant, over } = await start();
  const { card } = await over();
  assert.deepEqual([card.state, card.awaitsFiles, filesOn(card)], ["failed", true, []]);

  await grant.write("late.txt", await grant.read("scan.txt"));
  assert.deepEqual(await landed(chat, card), [["late.txt", true]]);
  await assertHolds(chat, filesOn(await reread(chat, card))[0], "Scanned.");
  await chat.say("Is it there?");
  assert.match(fake.provider.lastRequest.text, /late\.txt/);
});

test("a late file is an event of the turn that is still running", async (t) => {
  const { fake, start } = await setUp(t, { era: "modern" });
  const { turn, call, grant } = await start();
  fake.provider.script({ text: "Let us wait", midway: "hold" });
  call.result(working);
  const request = await fake.provider.held();
  await grant.write("late.txt", "Late.");
  request.release();
  await turn.over();
  assert.equal(filesOn(turn.calls[0])[0]?.name, "late.txt");
  assert.deepEqual(await fake.chat.messages(), turn.messages);
  assert.equal((await runCall(fake, callOf("echo"))).card.awaitsFiles, false);
});

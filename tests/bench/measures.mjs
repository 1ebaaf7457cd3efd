// The ways to measure. Each gives a function from the run's settings to one figure a product.
import { setTimeout as pause } from "node:timers/promises";
import { within } from "../support/wait.mjs";
import { cpuMicroseconds, peakResidentMebibytes, residentMebibytes } from "./host.mjs";
import { echo } from "./work.mjs";

const patienceMs = 180_000;
const idleMs = 1500;

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Takes the subjects in turn in each round, so that a change in the machine's pace hits all. */
async function interleave(subjects, rounds, measure) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const [index, subject] of subjects.entries()) {
      samples[index].push(await within("a round to end", measure(subject), patienceMs));
    }
  }
  return samples;
}

/** A product in front of the upstream, with its callers. */
class Rig {
  callers = [];

  constructor(Product) {
    this.product = new Product();
  }

  get pid() {
    return this.product.process.pid;
  }

  async start(connections) {
    await within("the product to start", this.product.start());
    while (this.callers.length < connections) {
      this.callers.push(await this.product.connect());
    }
  }

  /** Has each caller do the work, again and again for this long. Gives the number of answers. */
  async load(work, seconds = 0) {
    const deadline = performance.now() + 1000 * seconds;
    let answers = 0;
    const loops = this.callers.map(async (caller) => {
      do {
        await work(this.product, caller);
        answers += 1;
      } while (performance.now() < deadline);
    });
    await Promise.all(loops);
    return answers;
  }

  stop() {
    for (const caller of this.callers) {
      caller.stop();
    }
    return this.product.stop();
  }
}

/** Gives `use` a configured rig, not yet started, for each product, and stops them after it. */
async function withRigs(products, upstreamUrl, use) {
  const rigs = products.map((Product) => new Rig(Product));
  try {
    for (const { product } of rigs) {
      await product.configure(upstreamUrl);
    }
    return await use(rigs);
  } finally {
    await Promise.all(rigs.map((rig) => rig.stop()));
  }
}

/**
 * Microseconds of CPU for one answer, in products that run throughout and are warm. `path` chooses
 * the upstream's tools.
 */
export function cpuPerAnswer(work, options) {
  const { connections, path = "/calls", callsPerAnswer = 1, warmUpSeconds = 1 } = options;

  async function round(rig, seconds) {
    const before = cpuMicroseconds(rig.pid);
    const answers = await rig.load(work, seconds);
    await rig.product.settle?.(callsPerAnswer * answers);
    return (cpuMicroseconds(rig.pid) - before) / answers;
  }

  return ({ products, upstream, rounds, seconds }) => {
    return withRigs(products, upstream + path, async (rigs) => {
      for (const rig of rigs) {
        await rig.start(connections);
        console.error(`  ${rig.product.constructor.name} is process ${rig.pid}`);
      }
      await interleave(rigs, 2, (rig) => round(rig, warmUpSeconds));
      const samples = await interleave(rigs, rounds, (rig) => round(rig, seconds));
      return samples.map(median);
    });
  };
}

/** A measure that takes each sample from a new process. */
function fromFreshStarts(mostRounds, measure, path = "/calls") {
  return async ({ products, upstream, rounds }) => {
    const samples = await interleave(products, Math.min(rounds, mostRounds), (Product) => {
      return withRigs([Product], upstream + path, ([rig]) => measure(rig));
    });
    return samples.map(median);
  };
}

/** The most MiB that were ever resident, while the callers all do the work at once. */
export function peakMemory(work, { connections, bytesPerSecond, path }) {
  async function measure(rig) {
    await rig.start(connections);
    for (const caller of rig.callers) {
      caller.bytesPerSecond = bytesPerSecond;
    }
    await rig.load(work);
    return peakResidentMebibytes(rig.pid);
  }
  return fromFreshStarts(1, measure, path);
}

/** Milliseconds of CPU for doing the work once, in a new process with an empty database. */
export function cpuOnce(work) {
  return fromFreshStarts(Number.POSITIVE_INFINITY, async (rig) => {
    await rig.start(1);
    const before = cpuMicroseconds(rig.pid);
    await rig.load(work);
    return (cpuMicroseconds(rig.pid) - before) / 1000;
  });
}

/** Resident MiB, a while after the first call. */
export const idleMemory = fromFreshStarts(3, async (rig) => {
  await rig.start(1);
  await rig.load(echo("echo"));
  await pause(idleMs);
  return residentMebibytes(rig.pid);
});

/** Milliseconds from starting the process to a checked answer. */
export const startTime = fromFreshStarts(Number.POSITIVE_INFINITY, async (rig) => {
  // The process exists once this returns, so the time to fork this large program is left out.
  const starting = rig.start(1);
  const started = performance.now();
  await starting;
  await rig.load(echo("echo"));
  return performance.now() - started;
});

// OpenCV and the networks as synchronous services for Python. worker/bridge.py is the other half.

const DEPTHS = { 0: "u1", 4: "i4", 5: "f4", 6: "f8" };
const [ORT_UINT8, ORT_ON_CPU, ORT_OPTIMISE_ALL, ORT_FATAL] = [2, 1, 99, 4];

/**
 * An array that a service has made. `copy` writes it into Python's memory, and frees it.
 * @typedef {{ shape: number[], kind: string, copy: (heap: Uint8Array, at: number) => void }} Made
 */

/** `heap()` gives Python's memory, which moves as it grows. Add to `services` before they are called. */
export function makeBridge(heap) {
  /** @type {Record<string, (...values: any[]) => [unknown, Made[]?]>} */
  const services = {};
  /** @type {Made[]} */
  let made = [];
  const javascript = {
    serve(service, json) {
      const [value, arrays = []] = services[service](...JSON.parse(json));
      made = arrays;
      return JSON.stringify([value, made.map(({ shape, kind }) => [shape, kind])]);
    },
    collect(...addresses) {
      for (const [n, array] of made.splice(0).entries()) array.copy(heap(), addresses[n]);
    },
  };
  return { services, javascript };
}

/** A browser's picture as OpenCV has them: blue, green and red. */
export const asFrame = ({ data, width, height }) => ({
  shape: [height, width, 3],
  kind: "u1",
  copy(heap, at) {
    // Four pixels at a time, as little-endian words. Reading big-endian puts blue before red.
    const [source, target] = [new DataView(data.buffer), new DataView(heap.buffer)];
    let [from, to] = [0, at];
    for (; from + 16 <= data.length; from += 16, to += 12) {
      const a = source.getUint32(from) >>> 8;
      const b = source.getUint32(from + 4) >>> 8;
      const c = source.getUint32(from + 8) >>> 8;
      const d = source.getUint32(from + 12) >>> 8;
      target.setUint32(to, a | (b << 24), true);
      target.setUint32(to + 4, (b >>> 8) | (c << 16), true);
      target.setUint32(to + 8, (c >>> 16) | (d << 8), true);
    }
    for (; from < data.length; from += 4, to += 3)
      heap.set(data.slice(from, from + 3).reverse(), to);
  },
});

/** The services that worker/cv2.py calls. */
export function opencvServices(cv, heap) {
  const kept = new Map();

  function matOf([at, rows, columns, kind]) {
    const mat = new cv.Mat(rows, columns, cv[kind]);
    const { data } = mat;
    data.set(heap().subarray(at, at + data.length));
    return mat;
  }

  const madeOf = (mat) => ({
    shape: mat.channels() > 1 ? [mat.rows, mat.cols, mat.channels()] : [mat.rows, mat.cols],
    kind: DEPTHS[mat.depth()],
    copy(into, at) {
      into.set(mat.data, at);
      mat.delete();
    },
  });

  /** Call `use(own)`, then free all that it passed through `own`. */
  function owning(use) {
    const owned = [];
    try {
      return use((object) => owned[owned.push(object) - 1]);
    } finally {
      for (const object of owned) object.delete();
    }
  }

  const opencv = (name, given) =>
    owning((own) => {
      const outputs = [];
      const argument = (one) => {
        if (one.out) return outputs[outputs.push(one.mat ? matOf(one.mat) : new cv.Mat()) - 1];
        if (one.keep && !kept.has(one.keep)) kept.set(one.keep, matOf(one.mat));
        if (one.mat) return one.keep ? kept.get(one.keep) : own(matOf(one.mat));
        if (!one.mats) return one;
        const vector = own(new cv.MatVector());
        for (const inner of one.mats) vector.push_back(argument(inner));
        return vector;
      };
      const value = cv[name](...given.map(argument));
      return value instanceof cv.Mat ? [null, [madeOf(value)]] : [value, outputs.map(madeOf)];
    });

  function forget(key) {
    kept.get(key)?.delete();
    return [kept.delete(key)];
  }

  /** Earlier frames stay in Python, but are seldom cropped again. */
  const forgetAll = () => [[...kept.keys()].map(forget)];

  const features = (image, mask, most, quality, distance) =>
    owning((own) => {
      const [detector, found] = [own(new cv.GFTTDetector()), own(new cv.KeyPointVector())];
      detector.setMaxFeatures(most);
      detector.setQualityLevel(quality);
      detector.setMinDistance(distance);
      detector.detect(own(matOf(image.mat)), found, own(matOf(mask.mat)));
      const points = Array.from({ length: found.size() }, (_, n) => found.get(n).pt);
      return [points.map(({ x, y }) => [x, y])];
    });

  // cv2.dnn.NMSBoxesRotated, which OpenCV.js lacks. As there, a box within another overlaps it wholly.
  const suppress = (boxes, scores, leastScore, mostOverlap) =>
    owning((own) => {
      const shared = own(new cv.Mat());
      const rectangles = boxes.map(([[x, y], [width, height], angle]) => ({
        center: { x, y },
        size: { width, height },
        angle,
      }));
      const area = ({ size }) => size.width * size.height;
      const reach = ({ size }) => Math.hypot(size.width, size.height) / 2;
      function overlap(a, b) {
        if (Math.hypot(a.center.x - b.center.x, a.center.y - b.center.y) > reach(a) + reach(b))
          return 0;
        const kind = cv.rotatedRectangleIntersection(a, b, shared);
        if (kind === cv.INTERSECT_NONE || shared.empty()) return 0;
        if (kind === cv.INTERSECT_FULL) return 1;
        const both = cv.contourArea(shared);
        return both / (area(a) + area(b) - both);
      }
      const chosen = [];
      for (const n of [...scores.keys()].sort((a, b) => scores[b] - scores[a])) {
        const clear = (other) => overlap(rectangles[n], rectangles[other]) <= mostOverlap;
        if (scores[n] > leastScore && chosen.every(clear)) chosen.push(n);
      }
      return [chosen];
    });

  return { opencv, forget, forgetAll, features, suppress };
}

/**
 * The service that runs a network, given each one's weights by name. onnxruntime's own `run` is
 * asynchronous and the recogniser is not, so this calls the C functions under it.
 */
export function networkService(ort, weights, heap) {
  const word = (at) => ort.HEAPU32[at / 4];

  /** Call `use(words)`, where `words(values)` puts 32-bit values on the stack and gives their address. */
  function onStack(use) {
    const top = ort.stackSave();
    try {
      return use((values) => {
        const at = ort.stackAlloc(4 * values.length);
        ort.HEAPU32.set(values, at / 4);
        return at;
      });
    } finally {
      ort.stackRestore(top);
    }
  }

  function check(succeeded) {
    if (succeeded) return;
    onStack((words) => {
      const error = words([0, 0]);
      ort._OrtGetLastError(error, error + 4);
      throw new Error(`onnxruntime: ${ort.UTF8ToString(word(error + 4)) || "out of memory"}`);
    });
  }

  function copied(bytes) {
    const at = ort._malloc(bytes.length);
    check(at);
    ort.HEAPU8.set(bytes, at);
    return at;
  }

  const open = (bytes) =>
    onStack((words) => {
      const options = ort._OrtCreateSessionOptions(
        ORT_OPTIMISE_ALL,
        0,
        0,
        0,
        0,
        0,
        words([0]),
        ORT_FATAL,
        0,
        0,
      );
      const model = copied(bytes);
      const session = ort._OrtCreateSession(model, bytes.length, options);
      check(session);
      ort._free(model);
      const facts = words([0, 0]);
      ort._OrtGetInputOutputCount(session, facts, facts + 4);
      const [input, ...outputs] = Array.from({ length: 1 + word(facts + 4) }, (_, n) => {
        ort._OrtGetInputOutputMetadata(session, n, facts, facts + 4);
        return word(facts);
      });
      return { session, input, outputs };
    });

  function madeOf(tensor, facts) {
    check(!ort._OrtGetTensorData(tensor, facts, facts + 4, facts + 8, facts + 12));
    const [data, sides] = [word(facts + 4), word(facts + 8)];
    const shape = Array.from({ length: word(facts + 12) }, (_, n) => word(sides + 4 * n));
    ort._OrtFree(sides);
    function copy(into, at) {
      into.set(ort.HEAPU8.subarray(data, data + shape.reduce((a, b) => a * b, 4)), at);
      ort._OrtReleaseTensor(tensor);
    }
    return { shape, kind: "f4", copy };
  }

  check(!ort._OrtInit(1, ORT_FATAL));
  const networks = Object.fromEntries(
    Object.entries(weights).map(([name, bytes]) => [name, open(bytes)]),
  );

  return (name, at, shape) =>
    onStack((words) => {
      const { session, input, outputs } = networks[name];
      const size = shape.reduce((a, b) => a * b);
      const data = copied(heap().subarray(at, at + size));
      const tensor = ort._OrtCreateTensor(
        ORT_UINT8,
        data,
        size,
        words(shape),
        shape.length,
        ORT_ON_CPU,
      );
      const results = words(outputs.map(() => 0));
      const failed = ort._OrtRun(
        session,
        words([input]),
        words([tensor]),
        1,
        words(outputs),
        outputs.length,
        results,
        0,
      );
      ort._OrtReleaseTensor(tensor);
      ort._free(data);
      check(!failed);
      return [null, outputs.map((_, n) => madeOf(word(results + 4 * n), words([0, 0, 0, 0])))];
    });
}

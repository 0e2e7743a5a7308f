"""The networks of Digits and Filters in ConvNetJS, under Node."""

import json
import subprocess

EXAMPLES = 320

# It warms the compiler up with one round, and prints the examples a second of its best one.
PROGRAM = """
const convnet = require(process.argv[1]);
const { layers, options, side, X, labels } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const net = new convnet.Net();
net.makeLayers([{ type: "input", out_sx: side, out_sy: side, out_depth: 1 }, ...layers]);
const trainer = new convnet.Trainer(net, options);
const images = X.map((x) => {
  const image = new convnet.Vol(side, side, 1, 0);
  image.w.set(x);
  return image;
});
const round = () => {
  const began = process.cpuUsage();
  images.forEach((image, k) => trainer.train(image, labels[k]));
  const { user, system } = process.cpuUsage(began);
  return (1e6 * images.length) / (user + system);
};
console.log(Math.max(round(), round(), round(), round()));
"""


def layers_of(lesson):
    if lesson.slug == "digits":
        hidden = [{"type": "fc", "num_neurons": n, "activation": "relu"} for n in lesson.hidden]
    else:
        hidden = [
            layer
            for n in lesson.filters
            for layer in (
                {"type": "conv", "sx": lesson.kernel, "filters": n},
                {"type": "pool", "sx": lesson.pool, "stride": lesson.pool},
                {"type": "relu"},
            )
        ]
    return [*hidden, {"type": "softmax", "num_classes": lesson.sizes[-1]}]


def examples_a_second(folder, lesson):
    """`folder` holds npm's convnetjs 0.3.0. That has momentum and plain descent, but no Adam."""
    job = {
        "layers": layers_of(lesson),
        "options": {
            "learning_rate": lesson.learning_rate,
            "batch_size": lesson.batch_size,
            "momentum": {"sgd": 0, "momentum": 0.9}[lesson.optimizer],
        },
        "side": lesson.side,
        "X": lesson.data.X[:EXAMPLES].tolist(),
        "labels": lesson.data.T[:EXAMPLES].argmax(1).tolist(),
    }
    command = ["node", "-e", PROGRAM, folder / "build" / "convnet.js"]
    return float(subprocess.check_output(command, input=json.dumps(job), text=True))

"""The time of a live figure's frame in Chromium, beside the Python that draws the same figure."""

from itertools import product

import numpy as np

from book._tools.site import chromium, pdf
from tests.benchmarks.table import comparison, line, seconds
from tests.live import Live, in_the_book, run_copy
from tests.node import run_node

# Drags the point in the middle round a circle. For each frame, gives the time of the figure's own
# work, and the time until the next frame, which includes the browser's and is at least 1/60 s.
FRAMES = """async (surface, count) => {
  const { x, y, width, height } = surface.getBoundingClientRect();
  const mouse = (type, turn) => surface.dispatchEvent(new MouseEvent(type, {
    view: window,
    clientX: x + width / 2 + 30 * Math.sin(2 * Math.PI * turn),
    clientY: y + height / 2 + 30 * Math.cos(2 * Math.PI * turn) - 30,
  }));
  mouse("click", 0);
  mouse("mousedown", 0);
  const times = [];
  await new Promise(requestAnimationFrame);
  for (let frame = 1; frame <= count; frame++) {
    const start = performance.now();
    mouse("mousemove", frame / count);
    for (const canvas of surface.parentElement.querySelectorAll("canvas"))
      canvas.getContext("2d").getImageData(0, 0, 1, 1); // or it would put off the drawing
    const work = performance.now() - start;
    await new Promise(requestAnimationFrame);
    times.push([work / 1000, (performance.now() - start) / 1000]);
  }
  mouse("mouseup", 0);
  return times;
}"""


def extremes(figure):
    """Sets the controls to each combination of their extremes, in turn."""
    sliders, kernels = figure.get_by_role("slider").all(), figure.get_by_label("Kernel")
    for radio in kernels.get_by_role("radio").all() or [None]:
        for ends in product(["Home", "End", "next to the end"], repeat=len(sliders)):
            if radio:
                radio.check()
            for slider, end in zip(sliders, ends, strict=True):
                for key in ["End", "ArrowLeft"] if " " in end else [end]:
                    slider.press(key)
            yield


def timed(page, name, n, random):
    """Points and classes at random are the solvers' hard case."""
    live, (path, start) = Live(run_node, name), in_the_book()[name]
    shares = random.uniform(0.1, 0.9, (3 * n, 2))
    shares = shares[np.hypot(*(shares - 0.5).T) > 0.2][: n - 1]  # the last is added in the middle
    points = live.query(live.rows_at(shares, random), {})
    page.goto(f"{(pdf.HTML / path).as_uri()}.html?live={name}&{points}#live-{name}")
    page.evaluate("MathJax.startup.promise.then(() => {})")
    figure = page.locator(f"#live-{name}")
    surface = figure.get_by_role("application")
    work, frame = np.mean(surface.evaluate(FRAMES, 90), axis=0)
    assert figure.locator(".kl-point").inner_text().startswith(f"Point {n}")
    slowest = max(np.mean(surface.evaluate(FRAMES, 30), axis=0)[1] for _ in extremes(figure))
    code = live.opened([f"{points}&{start}"])[0].python  # a key's first value counts
    peer = np.median([seconds(lambda: run_copy(code)) for _ in range(3)])
    check = f"own work {work:.3f}; frame at the slowest settings {slowest:.3f}"
    return comparison(f"Live {name}, {n} points", "frame", (frame, peer), check)


def live_figures():
    if not (pdf.HTML / "_static/live.js").exists():
        return [line("Live figures", check="skipped: run make preview first")]
    with chromium.launch() as browser:
        page, random = browser.new_page(), np.random.default_rng(0)
        return [timed(page, name, n, random) for name in in_the_book() for n in (60, 100)]

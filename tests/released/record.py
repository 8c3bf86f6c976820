"""Records what a release offered. The tests beside this file hold today's library to it.

The records are made by the released code, and never by today's:

    git worktree add ../released 82fe126
    PYTHONPATH=../released python tests/released/record.py

The names are those of the latest release. Each format of pickle has a folder, which stays for good.
"""

import dataclasses
import inspect
import json
import pickle
import pkgutil
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

import kernel_lib
from kernel_lib import (
    RBF,
    SVC,
    SVR,
    Exp,
    KernelFuzzyCMeans,
    KernelRidge,
    Linear,
    Normalized,
    Polynomial,
    Sigmoid,
    exercises,
)

COMMIT, FORMAT = "82fe126", 2
HERE = Path(__file__).parent
METHODS = ("predict", "decision_function", "predict_memberships")
OBJECTS = ("estimators_", "kernel_")


def simulate():
    """Three clusters of six points, away from the origin, and five new points."""
    rng = np.random.default_rng(0)
    group = np.arange(18) % 3
    X = np.array([[1, 1], [4, 2], [2, 5]])[group] + 0.6 * rng.normal(size=(18, 2))
    curve = np.sin(X[:, 0]) + 0.3 * X[:, 1]
    return {
        "X": X.round(3).tolist(),
        "new": rng.uniform(0, 5, size=(5, 2)).round(3).tolist(),
        "binary": (group == 1).astype(int).tolist(),
        "words": np.array(["ash", "elm", "oak"])[group].tolist(),
        "curve": curve.round(3).tolist(),
        "curves": np.c_[curve, X[:, 0] ** 2].round(3).tolist(),
    }


def models():
    """Each name, with its estimator and the name of its targets."""
    k, mixed = RBF(1.0), 2 * RBF(1.5) + Normalized(Polynomial(2, 1)) * RBF(3)
    ruled = (0.1 * Linear() + 1) ** 2 + Exp(RBF(2))
    seeded = {"n_init": 2, "random_state": 0}
    return {
        "svc-binary": (SVC(k), "binary"),
        "svc-linear": (SVC(Linear()), "binary"),
        "svc-multiclass": (SVC(Polynomial(2, 1)), "words"),
        "svc-multiclass-linear": (SVC(0.5 * Linear() + k), "words"),
        "svc-large-c": (SVC(k, C=1e8), "words"),
        "svc-hard-margin": (SVC(k, C=np.inf), "binary"),
        "svc-smo": (SVC(k, solver="smo"), "binary"),
        "svc-cvxpy": (SVC(k, solver="cvxpy"), "binary"),
        "svc-composite": (SVC(mixed), "binary"),
        "svc-sigmoid": (SVC(Sigmoid(0.05, -1), allow_indefinite=True), "binary"),
        "svc-frame": (SVC(k), "words"),
        "svc-unfitted": (SVC(mixed, C=3), "binary"),
        "svr": (SVR(k, 1.0, 0.1), "curve"),
        "svr-linear": (SVR(Linear(), 1.0, 0.1, solver="smo"), "curve"),
        "svr-large-c": (SVR(k, 1e7, 0.1), "curve"),
        "svr-composite": (SVR(mixed, 1.0, 0.1, solver="cvxpy"), "curve"),
        "ridge-dual": (KernelRidge(k, 1.0, False), "curve"),
        "ridge-dual-intercept": (KernelRidge(k, 1.0, True), "curves"),
        "ridge-features": (KernelRidge(Polynomial(2, 1), 1.0, False), "curves"),
        "ridge-features-intercept": (KernelRidge(Linear(), 1.0, True), "curve"),
        "ridge-features-composite": (
            KernelRidge(2 * Linear() + Linear() * Linear(), 1.0, False),
            "curve",
        ),
        "ridge-composite": (KernelRidge(mixed, 0.1, False), "curve"),
        "kfcm-input": (KernelFuzzyCMeans(3, RBF(2), **seeded), None),
        "kfcm-feature": (KernelFuzzyCMeans(3, RBF(2), 1.5, "feature", **seeded), None),
        "kfcm-composite": (KernelFuzzyCMeans(3, mixed, prototypes="feature", **seeded), None),
        # From format 2 on.
        "svc-rules": (SVC(ruled), "words"),
        "svc-weighted": (SVC(k, class_weight={"ash": 3, "elm": 0.5}), "words"),
        "svc-weightless-class": (SVC(k, class_weight={"elm": 0}), "words"),
        "svc-precomputed": (SVC("precomputed"), "words"),
        "svr-precomputed": (SVR("precomputed", 1.0, 0.1), "curve"),
        "svr-unfitted": (SVR(k, 1.0, 0.1), "curve"),
        "ridge-precomputed": (KernelRidge("precomputed", 1.0, False), "curves"),
        "ridge-unfitted": (KernelRidge(k, 1.0, False), "curve"),
        "kfcm-precomputed": (KernelFuzzyCMeans(3, "precomputed", 1.5, "feature", **seeded), None),
    }


def points(name, data, which):
    rows = np.array(data[which])
    if name.endswith("precomputed"):
        return RBF(2.0)(rows, data["X"])
    return pd.DataFrame(rows, columns=["u", "v"]) if name.endswith("frame") else rows


def fit(model, name, data, targets):
    return model.fit(points(name, data, "X"), data.get(targets))


def outputs(model, new):
    """The predictions and public fitted attributes, as plain lists in one flat dictionary."""
    found = {name: getattr(model, name)(new) for name in METHODS if hasattr(model, name)}
    for name in dir(model):
        if re.fullmatch("[a-z].*_", name) and name not in OBJECTS and hasattr(model, name):
            value = getattr(model, name)
            if dataclasses.is_dataclass(value):
                found |= {f"{name}.{part}": v for part, v in dataclasses.asdict(value).items()}
            else:
                found[name] = value
    if isinstance(model, SVC) and len(model.classes_) > 2:
        for place, pair in enumerate(model.estimators_):
            found |= {f"estimators_[{place}].{name}": v for name, v in outputs(pair, new).items()}
    return {name: np.asarray(value).tolist() for name, value in found.items()}


def parameters(thing):
    """[name, kind, default] for each parameter. A required one has the default None."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return []
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(thing).parameters.values()
    ]


def documented(page):
    """The full name of everything that the API reference shows."""
    entries = re.findall(r"\.\. auto(\w+):: (\S+)(?:\n +:members:(.*))?", page)
    for kind, name, members in entries:
        name = name if name.startswith("kernel_lib") else f"kernel_lib.{name}"
        if kind != "module":
            yield from [name, *[f"{name}.{member}" for member in re.findall(r"\w+", members)]]
            continue
        module = pkgutil.resolve_name(name)
        for member in module.__all__:
            yield f"{name}.{member}"
            if inspect.isclass(thing := getattr(module, member)):
                yield from [f"{name}.{member}.{part}" for part in vars(thing) if part[0] != "_"]


def make_targets(root):
    return re.findall(r"^([a-z-]+):.*## ", (root / "Makefile").read_text(), re.MULTILINE)


def write(name, record):
    """One entry to a line."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items()]
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def read(name):
    return json.loads((HERE / f"{name}.json").read_text())


def main():
    root = Path(kernel_lib.__file__).parents[1]
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True)
    if not head.startswith(COMMIT):
        raise SystemExit(f"{root} is not at {COMMIT}. Set PYTHONPATH to a checkout of that commit.")
    data, expected = simulate(), {}
    folder = HERE / f"format-{FORMAT}"
    folder.mkdir()
    for name, (model, targets) in models().items():
        unfitted = pickle.dumps(model)
        fitted = pickle.dumps(fit(model, name, data, targets))
        (folder / f"{name}.pickle").write_bytes(unfitted if "unfitted" in name else fitted)
        new = points(name, data, "new")
        expected[name] = {"targets": targets, "outputs": outputs(model, new)}
    write("data", data)
    write(f"{folder.name}/outputs", expected)

    shown = documented((root / "book/appendix/api.md").read_text())
    write("signatures", {name: parameters(pkgutil.resolve_name(name)) for name in shown})
    names = {
        "exercises": re.findall(r"· (\S+)", exercises.progress()),
        "make": make_targets(root),
        "pages": re.findall(r"(?:root|file): (\S+)", (root / "_toc.yml").read_text()),
        "notebooks": sorted(str(path.relative_to(root)) for path in root.glob("book/**/*.ipynb")),
    }
    write("names", names)


if __name__ == "__main__":
    main()

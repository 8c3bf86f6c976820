"""Estimators that the released library pickled still load, predict and refit."""

import io
import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from tests.released import record

DATA = record.read("data")
MODELS = {
    f"{folder.name}/{name}": recorded
    for folder in sorted(record.HERE.glob("format-*"))
    for name, recorded in record.read(f"{folder.name}/outputs").items()
}


def stored(name):
    return (record.HERE / f"{name}.pickle").read_bytes()


def assert_as_released(model, name, keys, tolerance):
    found = record.outputs(model, record.points(name, DATA, "new"))
    for key in keys:
        expected = np.asarray(MODELS[name]["outputs"][key])
        assert np.shape(found[key]) == expected.shape, key
        if expected.dtype.kind == "f":
            np.testing.assert_allclose(found[key], expected, tolerance, tolerance, err_msg=key)
        else:
            assert found[key] == expected.tolist(), key


@pytest.mark.parametrize("name", [name for name in MODELS if "unfitted" not in name])
def test_a_loaded_model_gives_the_released_outputs_and_can_be_saved_again(name):
    model = pickle.loads(stored(name))
    for copy in (model, pickle.loads(pickle.dumps(model))):
        assert_as_released(copy, name, MODELS[name]["outputs"], 1e-10)


@pytest.mark.parametrize("prepare", [clone, lambda model: model], ids=["clone", "itself"])
@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_model_can_be_fitted_again(name, prepare):
    model = record.fit(prepare(pickle.loads(stored(name))), name, DATA, MODELS[name]["targets"])
    # A solver may stop anywhere within its tolerance, so only the predictions are held.
    methods = ["predict"] if "weightless" in name else record.METHODS  # that class gains a column
    assert_as_released(model, name, MODELS[name]["outputs"].keys() & methods, 1e-2)


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_model_keeps_its_parameters(name):
    model, (typed, _) = pickle.loads(stored(name)), record.models()[name.partition("/")[2]]
    assert model.get_params() == typed.get_params()


@pytest.mark.parametrize("name", [name for name in MODELS if "unfitted" not in name])
def test_a_loaded_model_says_what_it_used(name):
    model = pickle.loads(stored(name))
    assert model.kernel_ == model.kernel
    if "svr" in name:
        assert (model.C_, model.epsilon_) == (model.C, 0.1)


def test_a_model_from_a_newer_library_is_refused():
    model = pickle.loads(stored("format-1/svr"))
    assert model.__getstate__()["_format"] == 3
    with pytest.raises(ValueError, match="newer kernel_lib.*Upgrade"):
        clone(model).__setstate__(model.__getstate__() | {"_format": 4})


def test_an_unfitted_model_stays_unfitted():
    with pytest.raises(NotFittedError):
        pickle.loads(stored("format-1/svc-unfitted")).predict(DATA["new"])


def test_the_pickles_name_every_private_class_that_a_model_can_hold():
    named = set()

    class Listing(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}".removeprefix("kernel_lib."))
            return super().find_class(module, name)

    for name in MODELS:
        Listing(io.BytesIO(stored(name))).load()
    assert named >= {
        *("kernels._Sum", "kernels._Product", "kernels._Scaled", "dual.certificate.Certificate"),
        *("_machine.Solution", "_machine.Precise", "_fuzzy.InputSpace", "_fuzzy.FeatureSpace"),
        *("_estimators.expansion.Expansion", "_estimators.precomputed.pick_columns"),
        *(f"_numerics.prototypes.{space}Prototypes" for space in ("Input", "Feature", "Gram")),
    }

"""A reader's work is never lost.

The JSON files beside this one are as releases wrote them, and must load in every later release.
"""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FILES = {path.name: path.read_text("utf-8") for path in sorted(HERE.glob("answers-*.json"))}
SAVED, EVERY_KIND = FILES["answers-1.json"], FILES["answers-1-every-kind.json"]
STORAGE = json.loads((HERE / "storage-1.json").read_text("utf-8"))
CORRECT = {"status": "correct", "heading": "correct", "message": ""}


@pytest.fixture
def js(scripts):
    names = ["formats", "store", "standing"]
    return lambda code, **given: scripts(names, code, saved=SAVED, correct=CORRECT, **given)


def assert_whole(loaded, text):
    stored = json.loads(text)["answers"]
    assert loaded.keys() == stored.keys()
    for key, record in stored.items():
        verdict, now = record["verdict"] or {}, loaded[key]["verdict"] or {}
        assert loaded[key]["answer"] == record["answer"]
        if proof := verdict.pop("proof", None):
            assert now["proofs"] == [proof]
        assert verdict.items() <= now.items() and bool(verdict) == bool(now)


@pytest.mark.parametrize("name", FILES)
def test_a_released_file_loads_whole_and_survives_another_save(js, name):
    code = """kl.store.fromFile(text); const { store } = open();
    store.fromFile(kl.store.toFile()); store.all()"""
    assert_whole(js(code, text=FILES[name]), FILES[name])


def test_storage_of_format_1_opens_whole_in_each_copy_and_is_left_as_it_was(js):
    entries = STORAGE | {"kernel-methods-checked:GEO-a:box": "{"}
    code = """const shared = storage(entries);
    [open(shared, "/a/").store.all(), open(shared, "/b/").store.all(), entries]"""
    one, other, after = js(code, entries=entries)
    assert_whole(one, EVERY_KIND)
    assert one == other and entries.items() <= after.items()


@pytest.mark.parametrize("load", ["open(storage(entries))", "(kl.store.fromFile(text), kl)"])
def test_of_format_1_only_the_ticks_that_still_hold_are_kept(js, load):
    expected = {
        "HW1-w": "",  # solved, and then reset
        "HW1-a": "begun",  # solved, and then edited
        "HW1-b": "begun",  # solved with HW1-a as it was
        "HW1-c": "solved",
        "HW1-d": "solved",  # in the box, with an error in the editor
        "START-a": "solved",  # in the editor, after a wrong box
        "FM-b": "",  # checked with nothing typed
        "FM-c": "begun",
        "FM-f": "solved",
        "GEO-b": "begun",  # solved, and then wrong
        "OWN-a": "solved",
    }
    code = f"ids.map({load}.standing.state)"
    states = js(code, ids=list(expected), entries=STORAGE, text=EVERY_KIND)
    assert dict(zip(expected, states, strict=True)) == expected


def test_new_work_is_not_replaced_by_format_1_at_the_next_visit(js):
    code = """const shared = storage(entries); open(shared).store.set("HW1-c:code", "new");
    open(shared).store.get("HW1-c:code").answer"""
    assert js(code, entries=STORAGE) == "new"


def test_two_copies_on_a_host_keep_their_own_answers_and_can_find_each_others(js):
    code = """const shared = storage();
    const [one, two] = ["/b/", "/b/new/"].map((at) => open(shared, at));
    one.store.set("A:code", "one"); two.store.set("A:code", "two"); two.store.set("B:code", "two");
    [one.store.all(), one.store.otherCopies()]"""
    own, ((address, others),) = js(code)
    assert {key: record["answer"] for key, record in own.items()} == {"A:code": "one"}
    assert (address, list(others)) == ("/b/new/", ["A:code", "B:code"])


def test_two_tabs_keep_each_others_work(js):
    code = """const shared = storage(), [one, two] = [open(shared), open(shared)];
    one.store.set("A:box", ["1"], correct); two.store.set("B:code", "x");
    one.store.set("A:box", ["2"]);
    open(shared).store.all()"""
    kept = {key: record["answer"] for key, record in js(code).items()}
    assert kept == {"A:box": ["2"], "B:code": "x"}


def test_without_storage_work_lasts_for_the_page_and_can_be_saved(js):
    code = """const { store } = open(null); store.set("A:code", "x");
    [store.get("A:code").answer, store.isKept("A:code"), JSON.parse(store.toFile()).answers]"""
    answer, is_kept, saved = js(code)
    assert (answer, is_kept, list(saved)) == ("x", False, ["A:code"])


def test_lasting_storage_is_asked_for_once_and_only_when_there_is_work(js):
    code = """let asked = 0;
    const { store } = open(storage(), "/", { storage: { persist: async () => asked++ } });
    [null, correct, correct].map((verdict) => (store.set("A:code", "x", verdict), asked))"""
    assert js(code) == [0, 1, 1]


def test_work_is_unsaved_until_it_is_in_a_file_and_again_once_it_changes(js):
    code = """const { store } = kl;
    [
      () => store.set("HW1-c:code", kl.stubs["HW1-c:code"]),
      () => store.set("A:code", "x"),
      () => store.toFile(),
      () => store.set("A:code", "x", correct),
      () => store.fromFile(saved),
      () => store.set("A:code", "y"),
    ].map((step) => (step(), store.notInFile().length))"""
    assert js(code) == [0, 1, 0, 0, 0, 1]


def test_a_later_format_is_not_written_over(js):
    entries = {"kernel-methods-checked@/book/:A:code": '{"version": 3}'}
    assert (
        js('open(storage(entries)).store.set("A:code", "x"); entries', entries=entries) == entries
    )


def test_a_file_replaces_other_work_only_when_asked(js):
    code = """const { store } = kl, answer = () => store.get("HW1-c:code").answer.slice(0, 4);
    store.set("HW1-c:code", "mine");
    [store.fromFile(saved).differing, answer(), store.fromFile(saved, true).differing, answer()]"""
    assert js(code) == [["HW1-c:code"], "mine", [], "def "]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "not a whole file") for text in ["", "null", '{"cells": []}', SAVED[:-20]]),
        (SAVED.replace('"version": 1', '"version": 3'), "later edition"),
        (SAVED.replace('"80%"', "80"), "damaged at KFCM-a"),
    ],
    ids=lambda text: text[:16],
)
def test_a_bad_file_is_refused_by_cause_and_changes_nothing(js, text, cause):
    code = "try { kl.store.fromFile(text) } catch (error) { [error.message, kl.store.all()] }"
    message, kept = js(code, text=text)
    assert cause in message
    assert kept == {}

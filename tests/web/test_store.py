"""A reader's work is never lost. answers-1.json is format 1, and must load in every release."""

import json
from pathlib import Path

import pytest

SAVED = (Path(__file__).parent / "answers-1.json").read_text("utf-8")
CORRECT = {"status": "correct", "heading": "correct", "message": ""}


@pytest.fixture
def js(scripts):
    return lambda code, **given: scripts(["store"], code, saved=SAVED, correct=CORRECT, **given)


def test_a_file_of_format_1_loads_whole(js):
    assert js("kl.store.fromFile(saved); kl.store.toFile()") == SAVED


def test_storage_of_format_1_opens_whole(js):
    answers = json.loads(SAVED)["answers"]
    entries = {f"kernel-methods-checked:{key}": json.dumps(answers[key]) for key in answers}
    others = {"theme": "dark", "kernel-methods-checked:GEO-a:box": "{"}
    assert js("open(storage(entries)).store.all()", entries=entries | others) == answers


def test_two_tabs_keep_each_others_work(js):
    code = """const shared = storage(), [one, two] = [open(shared), open(shared)];
    one.store.set("A:box", ["1"], correct); two.store.set("B:code", "x");
    one.store.set("A:box", ["2"]);
    open(shared).store.all()"""
    kept = {key: (record["answer"], record["solved"]) for key, record in js(code).items()}
    assert kept == {"A:box": (["2"], True), "B:code": ("x", False)}


def test_without_storage_work_lasts_for_the_page_and_can_be_saved(js):
    code = """const { store } = open(null); store.set("A:code", "x");
    [store.get("A:code").answer, store.isKept("A:code"), JSON.parse(store.toFile()).answers]"""
    answer, is_kept, saved = js(code)
    assert (answer, is_kept, list(saved)) == ("x", False, ["A:code"])


def test_a_later_format_is_not_written_over(js):
    entries = {"kernel-methods-checked:A:code": '{"version": 2}'}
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
        (SAVED.replace('"version": 1', '"version": 2'), "later edition"),
        (SAVED.replace('"80%"', "80"), "damaged at KFCM-a"),
    ],
    ids=lambda text: text[:16],
)
def test_a_bad_file_is_refused_by_cause_and_changes_nothing(js, text, cause):
    code = "try { kl.store.fromFile(text) } catch (error) { [error.message, kl.store.all()] }"
    message, kept = js(code, text=text)
    assert cause in message
    assert kept == {}

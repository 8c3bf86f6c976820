"""A student's evening: open the copy of Homework 1, type an answer, run the check."""

import json
import os
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from book._tools import work_copies

pytestmark = pytest.mark.browser
PATIENCE = 120_000  # milliseconds


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab that serves fresh copies of the notebooks."""
    work_copies.update(tmp_path / "work")
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # Otherwise cells off the screen are not in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    command = [sys.executable, "-m", "jupyterlab", "work", "--no-browser", "--allow-root"]
    command += [f"--config={work_copies.ROOT / 'book/_tools/lab/config.py'}"]
    folders = {
        f"JUPYTER_{kind.upper()}_DIR": str(tmp_path / kind) for kind in ("config", "runtime")
    }
    server = subprocess.Popen([*command, "--ip=127.0.0.1"], cwd=tmp_path, env=os.environ | folders)
    try:
        for _ in range(240):
            time.sleep(0.5)
            if list(tmp_path.glob("runtime/jpserver-*-open.html")):
                break
        (record,) = tmp_path.glob("runtime/jpserver-*.json")
        yield json.loads(record.read_text())
    finally:
        server.terminate()
        server.wait(60)


def test_homework_in_jupyterlab(browser, lab):
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(PATIENCE)
    page.goto(f"{lab['url']}lab/tree/homework/homework-1.ipynb?token={lab['token']}")
    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()

    cell = page.locator(".jp-CodeCell", has_text='exercises.check("HW1-c"')
    expect(cell.locator(".kl-verdict")).to_contain_text("not attempted", timeout=PATIENCE)
    for count, status in [("(order + 1) ** d", "wrong"), ("math.comb(order + d, d)", "correct")]:
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(f'import math; exercises.check("HW1-c", lambda d, order: {count})')
        page.keyboard.press("ControlOrMeta+Enter")
        expect(cell.locator(".kl-verdict")).to_contain_text(f"HW1-c: {status}", timeout=PATIENCE)

    figure = page.locator("figure:has(input[type=range])").first
    slider, frame = figure.locator("input"), figure.locator(".kl-frame:visible")
    slider.click(position={"x": 3, "y": 12})
    first = frame.get_attribute("data-label")
    assert slider.input_value() == "0"
    page.keyboard.press("ArrowRight")
    expect(frame).not_to_have_attribute("data-label", first)
    page.close()

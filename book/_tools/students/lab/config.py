"""JupyterLab's settings for make lab: open on the introduction, follow links, and fetch nothing."""

from pathlib import Path

config = get_config()  # type: ignore[name-defined]  # noqa: F821
config.ServerApp.jpserver_extensions = {"jupyterlab_jupytext": False}  # it is for authors
lab = config.LabApp
lab.default_url = "/lab/tree/intro.ipynb"
lab.news_url = None
lab.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
lab.extension_manager = "readonly"
lab.app_settings_dir = str(Path(__file__).parent)  # for overrides.json
lab.extra_labextensions_path = [str(Path(__file__).with_name("extensions"))]

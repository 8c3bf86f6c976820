from book._tools.answers import page_python


def test_without_npm_the_book_is_built_with_no_python(monkeypatch, tmp_path):
    monkeypatch.setattr(page_python, "CACHE", tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert page_python.install(tmp_path / "html", tmp_path / "any.whl") is None
    assert not list(tmp_path.iterdir())

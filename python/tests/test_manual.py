import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import costsect


def read(page):
    return (Path(__file__).parents[2] / page).read_text(encoding="utf-8")


def run_examples(page):
    # A closing fence would be taken for output.
    text = read(page).replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted) == (0, text.count(">>> "))


def script(page, start):
    return re.search(rf"```(?:ba)?sh\n({re.escape(start)}[^`]*)```", read(page))[1]


def test_the_manual(tmp_path, monkeypatch, shell):
    monkeypatch.chdir(tmp_path)
    run_examples("docs/python.md")
    shell("printf '#!/bin/sh\nexit 125' > test.sh; chmod +x test.sh")
    assert "1.3 is the first bad" in shell(script("docs/python.md", "costsect status"))
    assert "</html>" in Path("search.html").read_text(encoding="utf-8")


def test_the_readme():
    run_examples("python/README.md")


def test_the_docstrings():
    names = [module.name for module in pkgutil.iter_modules(costsect.__path__, "costsect.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in ["costsect", *names]]
    assert sum(result.failed for result in results) == 0 < sum(it.attempted for it in results)


def test_the_recipe_for_a_test_that_pollutes_another(tmp_path, shell):
    bodies = ["pass"] * 8
    bodies[5] = "os.environ['POLLUTED'] = '1'"
    tests = tmp_path / "tests"
    tests.mkdir()
    functions = [f"def test_{n}(): {body}\n" for n, body in enumerate(bodies)]
    (tests / "test_models.py").write_text("import os\n" + "".join(functions))
    victim = "import os\ndef test_home(): assert 'POLLUTED' not in os.environ\n"
    (tests / "test_views.py").write_text(victim)

    printed = shell(script("docs/ranges.md", "export victim="))
    assert "tests/test_models.py::test_5 is the first bad" in printed

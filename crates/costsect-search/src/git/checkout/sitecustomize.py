"""Makes Python import from the probed commit whatever it would import from the user's checkout.

costsect puts this file's folder first on PYTHONPATH. Editable installs work in many ways, so the
result of each import is corrected, whichever finder gave it. The annotations are quoted, and little
is imported, since this runs at the start of every Python 3 that a probe uses.
"""

import _thread
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

HERE = os.path.dirname(__file__)
STANDARD_LIBRARY = os.path.dirname(os.__file__) + "/"

with open(os.path.join(HERE, "paths"), "rb") as paths:
    # FOREIGN are the untracked files and folders in the checkout that no commit replaces.
    CHECKOUT, WORKTREE, FIRST_WORKTREE, *FOREIGN = os.fsdecode(paths.read()).split("\0")
if os.path.realpath(sys.prefix).startswith(CHECKOUT + "/"):
    FOREIGN.append(os.path.realpath(sys.prefix))


def is_within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder + "/")


def counterpart(path: str) -> "str | None":
    """Where the worktree has `path`, if that is in the checkout or in another job's worktree."""
    if path.startswith(STANDARD_LIBRARY):
        return None
    path = os.path.realpath(path)
    if is_within(path, WORKTREE):
        return None
    if path.startswith(FIRST_WORKTREE):
        suffix, slash, rest = path[len(FIRST_WORKTREE) :].partition("/")
        if not suffix.strip(".-0123456789"):
            return WORKTREE + slash + rest
    if is_within(path, CHECKOUT) and not any(is_within(path, other) for other in FOREIGN):
        return WORKTREE + path[len(CHECKOUT) :]
    return None


def redirect(spec: ModuleSpec) -> ModuleSpec:
    if not spec.has_location or spec.origin is None:
        folders = list(spec.submodule_search_locations or [])
        if any(map(counterpart, folders)):
            spec.submodule_search_locations = [counterpart(it) or it for it in folders]
        return spec
    file = counterpart(spec.origin)
    if file is None:
        return spec
    from importlib.util import spec_from_file_location

    if os.path.exists(file):
        found = spec_from_file_location(spec.name, file)
    else:
        # In this commit the package may be a single module, or the reverse.
        folder = os.path.dirname(file)
        is_package = spec.submodule_search_locations is not None
        found = PathFinder.find_spec(spec.name, [os.path.dirname(folder) if is_package else folder])
    if found is None:
        raise ModuleNotFoundError("No module named " + repr(spec.name), name=spec.name)
    return found


class WorktreeFinder:
    """Asks the other finders, and redirects what they find."""

    def __init__(self) -> None:
        # Another finder may in turn ask all finders.
        self.pending = set()  # type: set[tuple[int, str]]

    def find_spec(
        self, name: str, path: "list[str] | None" = None, target: object = None
    ) -> "ModuleSpec | None":
        request = (_thread.get_ident(), name)
        if request in self.pending:
            return None
        self.pending.add(request)
        try:
            for finder in sys.meta_path:
                find = getattr(finder, "find_spec", None)
                spec = find(name, path, target) if find else None
                if spec is not None:
                    return redirect(spec)
            return None
        finally:
            self.pending.discard(request)


def run_the_usual_sitecustomize() -> None:
    spec = PathFinder.find_spec("sitecustomize")
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


sys.path[:] = [counterpart(entry) or entry for entry in sys.path if entry != HERE]
sys.meta_path.insert(0, WorktreeFinder())
run_the_usual_sitecustomize()

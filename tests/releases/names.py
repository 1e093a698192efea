"""The Python names that a release offers, with their arguments. Run by that release's Python, it prints them."""

import ast
import importlib
import inspect
import json
import pkgutil

PACKAGES = ["huit.rules", "huit.record", "huit.bots"]
MODULES = ["huit.presets"]
SINGLE_NAMES = ["huit.cli:main", "huit.settings:Settings", "huit.referee.referee:Referee", "huit.api.app:create_app"]


def arguments_of(name):
    """Each as `name`, or `name=` if it may be left out. Raises if there is no such name."""
    owner, member = name.rsplit(".", 1) if "." in name.partition(":")[2] else (None, None)
    if owner and member in getattr(pkgutil.resolve_name(owner), "__annotations__", {}):
        return []
    found = pkgutil.resolve_name(name)
    if not (inspect.isfunction(found) or inspect.ismethod(found) or inspect.isclass(found)):
        return []
    try:
        parameters = inspect.signature(found).parameters.values()
    except ValueError:  # a built-in class
        return []
    return [one.name + "=" * (one.default is not one.empty or one.kind is one.VAR_KEYWORD) for one in parameters]


def defined_in(body):
    for node in body:
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.FunctionDef(name):
                yield name
            case ast.ClassDef(name):
                yield name
                yield from (f"{name}.{member}" for member in defined_in(node.body))


def offered():
    modules = PACKAGES + MODULES
    for package in map(importlib.import_module, PACKAGES):
        modules += [module.name for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]
    for module in modules:
        names = defined_in(ast.parse(inspect.getsource(importlib.import_module(module))).body)
        yield from (f"{module}:{name}" for name in names if "._" not in f".{name}")
    yield from SINGLE_NAMES
    front_door = importlib.import_module("huit")
    for name in getattr(front_door, "__all__", []):
        yield f"huit:{name}"
        members = vars(getattr(front_door, name)) if name in ("Game", "Verdict") else ()
        yield from (f"huit:{name}.{member}" for member in members if not member.startswith("_"))


if __name__ == "__main__":
    print("{\n" + ",\n".join(f'"{name}": {json.dumps(arguments_of(name))}' for name in offered()) + "\n}")

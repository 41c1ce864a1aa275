"""Importing each public name when it is first used, so that a short job starts quickly."""

from collections.abc import Callable


def lazy_names(
    package: dict[str, object], module_of: dict[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` for the package that has these globals."""

    def find(name: str) -> object:
        if name not in module_of:
            raise AttributeError(f"module 'centroidsim' has no attribute {name!r}")
        module = __import__(f"{package['__name__']}.{module_of[name]}", fromlist=[name])
        package[name] = value = getattr(module, name)
        return value

    return find, lambda: sorted({*package, *module_of})

"""A reference rasterizer that draws the same bytes on every machine, and golden tests on it.

picture = touchstone.render("ship.glb", size=(640, 480))  # uint8, of shape (480, 640, 4)
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._api import *  # noqa: F403

    __version__: str
else:

    def __getattr__(name: str) -> object:
        """Loads the rest on first use: the program and every run of pytest pass through here."""
        if name == "__version__":
            return import_module("._native", __name__).version
        if name == "__all__" or not name.startswith("_"):
            api = import_module("._api", __name__)
            globals().update({each: getattr(api, each) for each in ["__all__", *api.__all__]})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]

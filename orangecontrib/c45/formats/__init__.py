"""Readers of ARFF and C4.5 files, and a writer of ARFF. Importing the package offers them to Orange."""

from collections.abc import Sequence
from contextlib import suppress
from types import SimpleNamespace

from Orange.data.io import FileFormat

from .arff import ArffReader
from .c45 import C45Reader

__all__ = ["ArffReader", "C45Reader"]


def _register(*added: type) -> None:
    """Makes Orange aware of new readers without changing what it already opens."""
    # A reader registers by being defined, but Orange caches its map of extensions when it first opens a table.
    with suppress(AttributeError):  # The cache is private.
        type(FileFormat)._ext_to_attr_if_attr2.cache_clear()
    orange_locate = FileFormat.locate.__func__

    def locate(cls: type[FileFormat], filename: str, search_dirs: Sequence[str] = (".",)) -> str:
        # Orange completes a bare name with every known extension, in the working folder first. A download called
        # iris.data or iris.arff there must not take Table("iris") away from the data set that it has always meant.
        others = {extension: reader for extension, reader in cls.readers.items() if reader not in added}
        try:
            return orange_locate(SimpleNamespace(readers=others), filename, search_dirs)
        except (OSError, AttributeError):  # The second, if Orange comes to need more of the class than its readers.
            return orange_locate(cls, filename, search_dirs)

    FileFormat.locate = classmethod(locate)


_register(ArffReader, C45Reader)

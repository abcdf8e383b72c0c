"""Pickles a module as what it was compiled from, with all that it imports. Unpickling compiles it again."""

import collections
import copyreg
import dataclasses
import hashlib
import pickle
from typing import Any, NamedTuple

from numpy.typing import NDArray

from . import _values
from ._engine import Engine
from ._errors import Code, Error
from ._library import WRITTEN, text_of
from ._module import Definition, Handle, Session, SoleHandle
from ._source import Source

_MOST_SHARED = 8
_shared: collections.OrderedDict[bytes, Handle] = collections.OrderedDict()  # by digest; the latest is last


class Unpicklable(Error, pickle.PicklingError):
    pass


class Parcel(NamedTuple):
    """One module."""

    source: Source
    definitions: list[Definition]
    state: dict[str, NDArray[Any]]  # of its mutable globals


def _state_of(handle: Handle) -> dict[str, NDArray[Any]]:
    state = {}
    with handle.pinned() as version:
        for info in (version.globals[i][0] for i in range(version.global_count)):
            name, type = text_of(info.name), info.type[0]
            if not type.flags & WRITTEN:
                continue
            if _values.dtype_of(type.element) is None or b"ptr" in type.text:
                raise Error(Code.UNSUPPORTED, f"what the global '{name}' holds cannot leave this process")
            state[name] = handle.view_of_global(name).copy()
    return state


def _modules_of(session: Session) -> list[Handle]:
    return [Handle(session, address, origin.source.name) for address, origin in list(session.origins.items())]


def _pack(handle: Handle, parcels: dict[str, Parcel]) -> None:
    """Adds the module, and then those that it imports from."""
    origin, imports = handle.origin(), set(handle.import_names())
    source = origin.source
    for lent in [*source.weights.values(), *source.fixed.values()]:
        lent.check_kept()
    hosts = {each.name: each for each in origin.definitions if each.method == "define" and each.name in imports}
    definitions = [each for each in origin.definitions if each.method != "define"] + list(hosts.values())
    parcels[handle.name] = Parcel(dataclasses.replace(source, text=source.read()), definitions, _state_of(handle))
    wanted = imports - hosts.keys()
    for other in _modules_of(handle.session) if wanted else ():
        if other.name not in parcels and wanted.intersection(other.function_names()):
            _pack(other, parcels)


def _reduce(handle: Handle) -> Any:
    parcels: dict[str, Parcel] = {}
    try:
        _pack(handle, parcels)
    except Error as error:
        raise Unpicklable(error.code, f"cannot pickle '{handle.name}': {error.message}") from None
    return _unpickle, (handle.session.settings, list(parcels.values()))


def _load(settings: dict[str, Any], parcels: list[Parcel]) -> Handle:
    engine = Engine(**settings)
    done: list[Definition] = []

    def prepare(parcel: Parcel) -> Source:
        for each in parcel.definitions:
            if each.method == "define" or each not in done:
                getattr(engine, each.method)(each.name, **each.options)
                done.append(each)
        return parcel.source

    handles = [module.__kiln__ for module in engine._load_together(map(prepare, parcels))]
    for handle, parcel in zip(handles, parcels):
        for name, contents in parcel.state.items():
            handle.view_of_global(name)[...] = contents
    return handles[0]


def _unpickle(settings: dict[str, Any], parcels: list[Parcel]) -> Handle:
    """A worker gets the same function with each task. Copies that have no state share one compilation."""
    if any(parcel.state or any(each.method == "define" for each in parcel.definitions) for parcel in parcels):
        return _load(settings, parcels)
    key = hashlib.sha256(pickle.dumps((settings, parcels))).digest()
    known = _shared.pop(key, None)
    handle = _shared[key] = known or _load(settings, parcels)
    if len(_shared) > _MOST_SHARED:
        _shared.popitem(last=False)
    return handle


copyreg.pickle(Handle, _reduce)
copyreg.pickle(SoleHandle, _reduce)

"""Records and arrays as one MessagePack list, in which each is stored once and named by its place.

The annotations alone decide what is built. Nothing in a file names a class or a function.
"""

import math
from typing import Annotated, Any, TypeVar, get_origin

import msgspec
import numpy as np

from simulator import __version__
from simulator.experiment.storage.faults import damaged, newer
from simulator.experiment.storage.schema import ARRAY_TYPES, Form, fields_of, layout_of

Root = TypeVar("Root")

# Every use of an array costs a check and perhaps a cached copy, so sharing has a limit.
_USES, _SPARE_BYTES = 64, 2**30


class _Payload(msgspec.Struct):
    program: str  # the version that wrote it
    root: int
    objects: list[msgspec.Raw]


class _Array(msgspec.Struct):
    type: str
    shape: Annotated[list[Annotated[int, msgspec.Meta(ge=0, le=2**31)]], msgspec.Meta(max_length=4)]
    data: memoryview


def packed(root: Any) -> bytes:
    packer = _Packer()
    place = packer.plain(root, type(root))
    return msgspec.msgpack.encode(
        _Payload(__version__, place, list(map(msgspec.Raw, packer.stored)))
    )


def unpacked(payload: bytes, kind: type[Root]) -> Root:
    try:
        # Skipping over it all shows that every stated length is really there, before any is used.
        msgspec.msgpack.decode(payload, type=msgspec.Raw)
        contents = msgspec.msgpack.decode(payload, type=_Payload)
        return _Unpacker(contents, len(payload)).built(contents.root, kind)
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise damaged(f"its contents cannot be read ({str(error)[:120]})") from None


class _Packer:
    def __init__(self) -> None:
        self.stored: dict[bytes, int] = {}
        self._places: dict[int, int] = {}  # by the id of a value, which the root keeps alive
        self._encode = msgspec.msgpack.Encoder(enc_hook=lambda value: value.tolist()).encode

    def plain(self, value: Any, kind: Any) -> Any:
        form, parts = layout_of(kind)
        match form:
            case Form.ARRAY | Form.RECORD:
                return self._place(value, kind)
            case Form.OPTIONAL:
                return None if value is None else self.plain(value, parts[0])
            case Form.SEQUENCE:
                items = [self.plain(item, parts[0]) for item in value]
                return sorted(items) if isinstance(value, frozenset) else items
            case Form.ROW:
                return [self.plain(*pair) for pair in zip(value, parts, strict=True)]
            case Form.MAPPING:
                return {self.plain(k, parts[0]): self.plain(v, parts[1]) for k, v in value.items()}
            case Form.NAME:
                return value.name
        # A file name that the system could not decode has characters with no UTF-8 form.
        return value.encode(errors="replace").decode() if isinstance(value, str) else value

    def _place(self, value: Any, kind: Any) -> int:
        if id(value) not in self._places:
            encoded = self._encode(self._object(value, kind))
            self._places[id(value)] = self.stored.setdefault(encoded, len(self.stored))
        return self._places[id(value)]

    def _object(self, value: Any, kind: Any) -> Any:
        if kind in ARRAY_TYPES:
            flat = value.astype(ARRAY_TYPES[kind], casting="same_kind", copy=False).ravel()
            return _Array(ARRAY_TYPES[kind], list(value.shape), flat.view(np.uint8).data)
        if value.__class__ is not kind:
            raise TypeError(f"A {type(value).__name__} would be opened as a {kind.__name__}.")
        return {name: self.plain(getattr(value, name), of) for name, of in fields_of(kind).items()}


class _Unpacker:
    def __init__(self, contents: _Payload, size: int) -> None:
        self._contents = contents
        self._built: dict[tuple[int, Any], Any] = {}
        self._allowance = _USES * size + _SPARE_BYTES

    def built(self, plain: Any, kind: Any) -> Any:
        form, parts = layout_of(kind)
        match form:
            case Form.ARRAY | Form.RECORD:
                return self._shared(plain, kind)
            case Form.OPTIONAL:
                return None if plain is None else self.built(plain, parts[0])
            case Form.SEQUENCE:
                return get_origin(kind)(self.built(item, parts[0]) for item in _as(plain, list))
            case Form.ROW:
                return tuple(
                    self.built(*pair) for pair in zip(_as(plain, list), parts, strict=True)
                )
            case Form.MAPPING:
                pairs = _as(plain, dict).items()
                return {self.built(k, parts[0]): self.built(v, parts[1]) for k, v in pairs}
            case Form.NAME:
                if plain not in kind.__members__:
                    raise ValueError(f"unknown {kind.__name__}")
                return kind[plain]
        return _as(plain, kind)

    def _shared(self, place: Any, kind: Any) -> Any:
        if not 0 <= _as(place, int) < len(self._contents.objects):
            raise damaged("it refers to a part that it does not hold")
        if (place, kind) not in self._built:
            build = _array if kind in ARRAY_TYPES else self._record
            self._built[place, kind] = build(self._contents.objects[place], kind)
        value = self._built[place, kind]
        self._allowance -= value.nbytes if kind in ARRAY_TYPES else 0
        if self._allowance < 0:
            raise damaged("it describes far more numbers than it holds")
        return value

    def _record(self, encoded: msgspec.Raw, kind: Any) -> Any:
        given, fields = msgspec.msgpack.decode(encoded, type=dict[str, Any]), fields_of(kind)
        if unknown := sorted(given.keys() - fields.keys()):
            # To drop it could change how training goes on, and would lose it at the next save.
            detail = f"it holds {unknown[0][:40]!r}, which this version does not know"
            raise damaged(detail) if self._contents.program == __version__ else newer(detail)
        return kind(**{name: self.built(plain, fields[name]) for name, plain in given.items()})


def _as(plain: Any, kind: Any) -> Any:
    return plain if type(plain) is kind else msgspec.convert(plain, kind)


def _array(encoded: msgspec.Raw, kind: Any) -> np.ndarray:
    stored, wanted = msgspec.msgpack.decode(encoded, type=_Array), np.dtype(ARRAY_TYPES[kind])
    if stored.type != ARRAY_TYPES[kind]:
        raise damaged("an array has the wrong type of number")
    if len(stored.data) != math.prod(stored.shape) * wanted.itemsize or not stored.shape:
        raise damaged("an array is not of its stated size")
    # The copy is aligned, writable and in this processor's byte order, as the kernels require.
    numbers = np.frombuffer(stored.data, np.uint8 if wanted.kind == "b" else wanted)
    return numbers.reshape(stored.shape).astype(wanted.type)

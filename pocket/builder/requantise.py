"""A SIMD form of the one loop in onnxruntime-web's eight-bit convolutions that has none.

`MlasRequantizeOutput` turns each 32-bit sum into a byte, one at a time, which is a third of the
networks' time. The loop below does the same arithmetic on four at once. Its variables are those of
the locked build, and any other build is refused.
"""

from collections.abc import Iterator

_SCALAR_LOOP = bytes.fromhex(
    "0340 2002 280200 2101 2000 047f 2000 280200 2001 6a 2101 2000 4104 6a 05 4100 0b 2100"
    "2002 4104 6a 2102 2004 200c 2014 2015 2006 2a0200 2001 b2 94 2213 2013 2015 5d 1b"
    "2213 2013 2014 5e 1b 430000404b 92 bc 6a 3a0000"
    "2004 4101 6a 2104 2006 4104 6a 2106 200a 4101 6b 220a 0d00 0b"
)
_SIMD_LOOP = bytes.fromhex(
    "0340 2004"  # loop: at `output`, store
    "2002 fd000200 2000 fd000200 fdae01 fdfa01"  # float(sums + biases)
    "2006 fd000200 fde601"  # * scales,
    "2015 fd13 fdeb01 2014 fd13 fdea01"  # clamped to `least` and `most`,
    "430000404b fd13 fde401 200c fd11 fdae01"  # rounded by adding 1.5 * 2**23, + `zero point`,
    "fd0c 0004080c000000000000000000000000 fd0e fd5a000000"  # as four bytes
    "2002 4110 6a 2102 2000 4110 6a 2100 2006 4110 6a 2106"  # sums, biases, scales += 16
    "2004 4104 6a 2104 200a 4104 6b 220a 0d00 0b"  # output += 4; while (count -= 4)
)
_IF_SIMD_FITS = bytes.fromhex("2000 4100 47 200a 4103 71 45 71 0440")  # biases && count % 4 == 0
_ELSE, _END = b"\x05", b"\x0b"
_HEADER_SIZE, _CODE_SECTION = 8, 10


def vectorised(module: bytes) -> bytes:
    """The WebAssembly module, with the SIMD loop beside the scalar one."""
    if _SCALAR_LOOP not in module:
        raise ValueError("This build of onnxruntime-web has another requantisation loop.")
    start = _HEADER_SIZE
    while module[start] != _CODE_SECTION:
        size, start = _read_number(module, start + 1)
        start += size
    size, inside = _read_number(module, start + 1)
    both = _IF_SIMD_FITS + _SIMD_LOOP + _ELSE + _SCALAR_LOOP + _END
    bodies = [_sized(body.replace(_SCALAR_LOOP, both)) for body in _bodies(module, inside)]
    code = _sized(_number(len(bodies)) + b"".join(bodies))
    return module[: start + 1] + code + module[inside + size :]


def _bodies(module: bytes, at: int) -> Iterator[bytes]:
    count, at = _read_number(module, at)
    for _ in range(count):
        size, at = _read_number(module, at)
        yield module[at : at + size]
        at += size


def _sized(content: bytes) -> bytes:
    return _number(len(content)) + content


def _number(value: int) -> bytes:
    """Unsigned LEB128."""
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + _number(value // 128)


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """An unsigned LEB128 number, and where it ends."""
    if data[at] < 128:
        return data[at], at + 1
    rest, end = _read_number(data, at + 1)
    return data[at] - 128 + 128 * rest, end

"""Writes the texture fixtures, and the pixels that other decoders see in them.

    /usr/bin/python3 generate.py [FOLDER [SCALE]]

It shares no code with atlas. On Debian it needs python3-pil, python3-numpy,
astcenc, etc1tool, libegl1 and libgl1-mesa-dri. SCALE multiplies the sides of
the block fixtures, for a longer check with: go test ./texture -fixtures FOLDER
"""

import ctypes
import gzip
import io
import json
import random
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

OUT = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "fixtures"
SCALE = int(sys.argv[2]) if len(sys.argv) > 2 else 1
WIDTH, HEIGHT = 23 * SCALE, 18 * SCALE + 1  # no block size divides either
rng = random.Random(1)
index = []


def fixture(name, data, pixels, kind, pixel_format, decoder, tolerance=0, levels=1):
    (OUT / name).write_bytes(data)
    pixels = np.asarray(pixels, np.uint8)
    want = f"want/{zlib.crc32(pixels.tobytes()):08x}.png"  # fixtures with the same pixels share a file
    Image.fromarray(pixels, "RGBA").save(OUT / want, optimize=True)
    index.append(dict(file=name, kind=kind, format=pixel_format, levels=levels, want=want, decoder=decoder, tolerance=tolerance))


# The independent decoders.


def pillow(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


def tool(command, data, suffix):
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in" + suffix), Path(folder, "out.png")
        source.write_bytes(data)
        subprocess.run(command(source, result), check=True, stdout=subprocess.DEVNULL)
        return pillow(result.read_bytes())


def astcenc(data):
    return tool(lambda source, result: ["astcenc", "-dl", source, result], data, ".astc")


def etc1tool(data):
    return tool(lambda source, result: ["etc1tool", source, "--decode", "-o", result], data, ".pkm")


class Mesa:
    """Uploads a texture to a surfaceless GL context, and reads it back."""

    def __init__(self):
        pointer = ctypes.c_void_p
        self.egl = egl = ctypes.CDLL("libEGL.so.1")
        for name in "eglGetPlatformDisplay", "eglCreateContext", "eglGetProcAddress":
            getattr(egl, name).restype = pointer
        surfaceless, opengl = 0x31DD, 0x30A2
        display = pointer(egl.eglGetPlatformDisplay(surfaceless, None, None))
        assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(opengl)
        assert egl.eglMakeCurrent(display, None, None, pointer(egl.eglCreateContext(display, None, None, None)))

    def call(self, name, *args):
        types = [ctypes.c_int if isinstance(arg, int) else ctypes.c_void_p for arg in args]
        return ctypes.CFUNCTYPE(ctypes.c_int, *types)(self.egl.eglGetProcAddress(name.encode()))(*args)

    def read(self, width, height):
        pixels = ctypes.create_string_buffer(4 * width * height)
        self.call("glGetTexImage", TEXTURE_2D, 0, RGBA, UNSIGNED_BYTE, pixels)
        assert self.call("glGetError") == 0
        return np.frombuffer(pixels.raw, np.uint8).reshape(height, width, 4).copy()

    def compressed(self, code, data, width=WIDTH, height=HEIGHT):
        self.call("glCompressedTexImage2D", TEXTURE_2D, 0, code, width, height, 0, len(data), data)
        return self.read(width, height)

    def plain(self, layout, word, data, width, height):
        unpack_alignment = 0x0CF5
        self.call("glPixelStorei", unpack_alignment, 1)
        self.call("glTexImage2D", TEXTURE_2D, 0, RGBA, width, height, 0, layout, word, data)
        return self.read(width, height)


TEXTURE_2D, RGB, RGBA, UNSIGNED_BYTE = 0x0DE1, 0x1907, 0x1908, 0x1401
mesa = Mesa()


# The containers.


def pvr2(code, data, width, height):
    return struct.pack("<11I4sI", 52, height, width, 0, code, len(data), 0, 0, 0, 0, 0, b"PVR!", 1) + data


def pvr3(code, data, width=WIDTH, height=HEIGHT):
    code = struct.pack("<Q", code) if isinstance(code, int) else code
    metadata = b"note" + struct.pack("<II", 0, 3) + b"odd"
    return struct.pack("<4sI8s9I", b"PVR\3", 0, code, 0, 0, height, width, 1, 1, 1, 1, len(metadata)) + metadata + data


def pkm(code, data):
    return struct.pack(">6s5H", b"PKM 20" if code else b"PKM 10", code, WIDTH + 3 & ~3, HEIGHT + 3 & ~3, WIDTH, HEIGHT) + data


def ktx(code, data, width=WIDTH, height=HEIGHT, layout=0, word=0):
    metadata = struct.pack("<I", 4) + b"k\0v\0"
    fields = 0x04030201, word, 1, layout, code, RGBA, width, height, 0, 0, 1, 1, len(metadata)
    return b"\xabKTX 11\xbb\r\n\x1a\n" + struct.pack("<13I", *fields) + metadata + struct.pack("<I", len(data)) + data


def dds(fourcc, data, levels=0, masks=(0, 0, 0, 0, 0)):
    flags = 0x4 if fourcc else 0x41 if masks[4] else 0x40
    return struct.pack("<4s7I44x2I4s5I20x", b"DDS ", 124, 0x1007, HEIGHT, WIDTH, 0, 0, levels, 32, flags, fourcc, *masks) + data


def astc(block, data, width, height):
    return b"\x13\xab\xa1\x5c" + bytes([*block, 1]) + b"".join(n.to_bytes(3, "little") for n in (width, height, 1)) + data


def ccz(data):
    return b"CCZ!" + struct.pack(">HHII", 0, 2, 0, len(data)) + zlib.compress(data)


def encrypted_ccz(data, key):
    table, total = [0] * 1024, 0
    for _ in range(6):
        total = total + 0x9E3779B9 & 0xFFFFFFFF
        for p in range(1024):
            z, y = table[p - 1], table[(p + 1) % 1024]
            table[p] = table[p] + (((z >> 5 ^ y << 2) + (y >> 3 ^ z << 4)) ^ ((total ^ y) + (z ^ key[p & 3 ^ total >> 2 & 3]))) & 0xFFFFFFFF
    body = ccz(data)[12:]
    words = np.frombuffer(body, "<u4", len(body) // 4).copy()
    checksum = int(np.bitwise_xor.reduce(words[:128]))
    for turn, at in enumerate([*range(min(512, len(words))), *range(512, len(words), 64)]):
        words[at] ^= table[turn % 1024]
    return b"CCZp" + struct.pack(">HHI", 0, 0, checksum) + words.tobytes() + body[4 * len(words):]


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(samples, colour_type, interlaced=False, apple=False):
    """Writes the kinds of PNG that Pillow does not."""
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    passes = adam7 if interlaced else [(0, 0, 1, 1)]
    stream = zlib.compress(b"".join(b"\0" + row.tobytes() for x, y, dx, dy in passes for row in samples[y::dy, x::dx]))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", samples.shape[1], samples.shape[0], 8 * samples.itemsize, colour_type, 0, 0, interlaced))
    if apple:
        header, stream = chunk(b"CgBI", b"\x50\0\x20\2") + header, stream[2:-4]
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", stream[:50]) + chunk(b"IDAT", stream[50:]) + chunk(b"IEND", b"")


# The fixtures.


def picture():
    """Gradients with a disc on them, whose hard edge shows how chroma is scaled."""
    y, x = np.mgrid[0:19, 0:23]
    pixels = np.dstack([x * 11, y * 13, 250 - x * 5 - y * 6, 255 - x * y // 2])
    pixels[(x - 9) ** 2 + (y - 8) ** 2 < 30] = 240, 30, 40, 255
    return pixels.astype(np.uint8)


def library_images():
    rgba = Image.fromarray(picture(), "RGBA")
    rgb, grey = rgba.convert("RGB"), rgba.convert("L")
    for name, image, options, kind, pixel_format in [
        ("rgba.png", rgba, {}, "PNG", "RGBA8888"),
        ("rgb.png", rgb, {}, "PNG", "RGB888"),
        ("rgb_keyed.png", rgb, dict(transparency=(240, 30, 40)), "PNG", "RGBA8888"),
        ("grey.png", grey, {}, "PNG", "I8"),
        ("grey_1bit.png", grey.convert("1"), {}, "PNG", "I8"),
        ("grey_keyed.png", grey, dict(transparency=grey.getpixel((9, 8))), "PNG", "AI88"),
        ("grey_alpha.png", rgba.convert("LA"), {}, "PNG", "AI88"),
        ("palette_4bit.png", rgb.quantize(16), dict(bits=4), "PNG", "RGB888"),
        ("palette_alpha.png", rgba.quantize(64), {}, "PNG", "RGBA8888"),
        ("444.jpg", rgb, dict(subsampling=0), "JPEG", "RGB888"),
        ("422.jpg", rgb, dict(subsampling=1), "JPEG", "RGB888"),
        ("420.jpg", rgb, dict(subsampling=2), "JPEG", "RGB888"),
        ("progressive.jpg", rgb, dict(progressive=True), "JPEG", "RGB888"),
        ("grey.jpg", grey, {}, "JPEG", "I8"),
        ("cmyk.jpg", rgb.convert("CMYK"), {}, "JPEG", "RGB888"),
        ("lossy.webp", rgb, {}, "WebP", "RGB888"),
        ("lossy_alpha.webp", rgba, {}, "WebP", "RGBA8888"),
        ("lossless.webp", rgb, dict(lossless=True), "WebP", "RGB888"),
        ("lossless_alpha.webp", rgba, dict(lossless=True), "WebP", "RGBA8888"),
        ("rgb.tiff", rgb, {}, "TIFF", "RGBA8888"),
        ("rgba_lzw.tiff", rgba, dict(compression="tiff_lzw", strip_size=400), "TIFF", "RGBA8888"),
        ("grey_deflate.tiff", grey, dict(compression="tiff_adobe_deflate"), "TIFF", "RGBA8888"),
        ("rgb.bmp", rgb, {}, "BMP", "RGBA8888"),
        ("palette.bmp", rgb.quantize(50), {}, "BMP", "RGBA8888"),
    ]:
        file = io.BytesIO()
        image.save(file, kind, **options)
        # JPEG leaves the rounding of its inverse DCT to the decoder.
        fixture(name, file.getvalue(), pillow(file.getvalue()), kind, pixel_format, "Pillow", 3 if kind == "JPEG" else 0)

    deep = (picture().astype(np.uint16) << 8 | 0xEE).astype(">u2")
    for name, data in [("16bit.png", png(deep, 6)), ("interlaced.png", png(picture(), 6, interlaced=True))]:
        fixture(name, data, pillow(data), "PNG", "RGBA8888", "Pillow")
    premultiplied = np.array(rgba.convert("RGBa"))
    for name, interlaced in [("apple.png", False), ("apple_interlaced.png", True)]:
        fixture(name, png(premultiplied[..., [2, 1, 0, 3]], 6, interlaced, apple=True), premultiplied, "PNG", "RGBA8888", "its source")


def uncompressed():
    width, height = 7, 5
    for name, size, v2, v3, layout, word in [
        ("RGBA8888", 4, 0x12, b"rgba\10\10\10\10", RGBA, UNSIGNED_BYTE),
        ("BGRA8888", 4, 0x1A, b"bgra\10\10\10\10", 0x80E1, UNSIGNED_BYTE),
        ("RGB888", 3, 0x15, b"rgb\0\10\10\10", RGB, UNSIGNED_BYTE),
        ("RGBA4444", 2, 0x10, b"rgba\4\4\4\4", RGBA, 0x8033),
        ("RGB5A1", 2, 0x11, b"rgba\5\5\5\1", RGBA, 0x8034),
        ("RGB565", 2, 0x13, b"rgb\0\5\6\5", RGB, 0x8363),
        ("AI88", 2, 0x17, b"la\0\0\10\10", 0x190A, UNSIGNED_BYTE),
        ("A8", 1, 0x1B, b"a\0\0\0\10", 0x1906, UNSIGNED_BYTE),
        ("I8", 1, 0x16, b"l\0\0\0\10", 0x1909, UNSIGNED_BYTE),
    ]:
        rows = [rng.randbytes(width * size) for _ in range(height)]
        data, padded = b"".join(rows), b"".join(row + bytes(-len(row) % 4) for row in rows)
        pixels = mesa.plain(layout, word, data, width, height)
        fixture(f"{name.lower()}_v2.pvr", pvr2(v2, data, width, height), pixels, "PVR v2", name, "Mesa")
        fixture(f"{name.lower()}_v3.pvr", pvr3(v3, data, width, height), pixels, "PVR v3", name, "Mesa")
        fixture(f"{name.lower()}.ktx", ktx(layout, padded, width, height, layout, word), pixels, "KTX", name, "Mesa")

    noise = rng.randbytes(4 * 32 * 32)  # large enough to reach the sparse part of the encryption
    data, pixels = pvr2(0x12, noise, 32, 32), mesa.plain(RGBA, UNSIGNED_BYTE, noise, 32, 32)
    fixture("noise.pvr.gz", gzip.compress(data, mtime=0), pixels, "PVR v2 in gzip", "RGBA8888", "Mesa")
    fixture("noise.pvr.ccz", ccz(data), pixels, "PVR v2 in CCZ", "RGBA8888", "Mesa")
    fixture("encrypted.pvr.ccz", encrypted_ccz(data, [1, 2, 3, 4]), pixels, "PVR v2 in encrypted CCZ", "RGBA8888", "Mesa")


def count_blocks(block=(4, 4), width=WIDTH, height=HEIGHT):
    return -(-width // block[0]) * -(-height // block[1])


def etc_mode(block):
    if not block[3] & 2:
        return "individual"
    for byte, mode in zip(block, ["t", "h", "planar"]):
        if not 0 <= (byte >> 3) + (byte & 7 ^ 4) - 4 < 32:
            return mode
    return "differential"


def etc_blocks(*modes):
    blocks = []
    while len(blocks) < count_blocks():
        if etc_mode(block := rng.randbytes(8)) == modes[len(blocks) % len(modes)]:
            blocks.append(block)
    return blocks


def etc():
    data = b"".join(etc_blocks("individual", "differential"))
    pixels = etc1tool(pkm(0, data))
    fixture("etc1.pkm", pkm(0, data), pixels, "PKM", "ETC1", "etc1tool")
    fixture("etc1.pvr", pvr3(6, data), pixels, "PVR v3", "ETC1", "etc1tool")
    fixture("etc1.ktx", ktx(0x8D64, data), pixels, "KTX", "ETC1", "etc1tool")
    alpha = pkm(0, b"".join(etc_blocks("individual")))
    pixels[..., 3] = etc1tool(alpha)[..., 0]
    for name, twin in [("engine_pair.pkm", "engine_pair.pkm@alpha"), ("mali_pair.pkm", "mali_pair_alpha.pkm")]:
        (OUT / twin).write_bytes(alpha)
        fixture(name, pkm(0, data), pixels, "PKM", "ETC1", "etc1tool")

    modes = "individual", "differential", "t", "h", "planar"
    for mode in modes:
        data = b"".join(etc_blocks(mode))
        fixture(f"etc2_{mode}.pkm", pkm(1, data), mesa.compressed(0x9274, data), "PKM", "ETC2_RGB", "Mesa")
    # Every alpha table in turn, with small multipliers too, so that clamping hides none of its entries.
    data = b"".join(
        bytes([rng.randrange(64, 192), (rng.randrange(1, 5) if i < 16 else rng.randrange(16)) << 4 | i % 16]) + rng.randbytes(6) + block
        for i, block in enumerate(etc_blocks(*modes)))
    pixels = mesa.compressed(0x9278, data)
    for name, file, kind in [("pkm", pkm(3, data), "PKM"), ("pvr", pvr3(23, data), "PVR v3"), ("ktx", ktx(0x9278, data), "KTX")]:
        fixture(f"etc2_rgba.{name}", file, pixels, kind, "ETC2_RGBA", "Mesa")


def dxt():
    for name, code, size in [("DXT1", 0x83F1, 8), ("DXT3", 0x83F2, 16), ("DXT5", 0x83F3, 16)]:
        data = rng.randbytes(size * count_blocks())
        levels = max(WIDTH, HEIGHT).bit_length()
        smaller = sum(count_blocks(width=max(WIDTH >> n, 1), height=max(HEIGHT >> n, 1)) for n in range(1, levels))
        file = dds(name.encode(), data + bytes(size * smaller), levels)
        fixture(f"{name.lower()}.dds", file, mesa.compressed(code, data), "DDS", name, "Mesa", 2, levels)
    fixture("dxt5_dx10.dds", dds(b"DX10", struct.pack("<5I", 77, 3, 0, 1, 0) + data), mesa.compressed(code, data), "DDS", name, "Mesa", 2)
    data = rng.randbytes(8 * count_blocks())
    fixture("dxt1_opaque.ktx", ktx(0x83F0, data), mesa.compressed(0x83F0, data), "KTX", "DXT1", "Mesa", 2)
    data = rng.randbytes(4 * WIDTH * HEIGHT)
    pixels = mesa.plain(0x80E1, UNSIGNED_BYTE, data, WIDTH, HEIGHT)
    pixels[..., 3] = 255
    fixture("bgrx.dds", dds(b"", data, masks=(32, 0xFF0000, 0xFF00, 0xFF, 0)), pixels, "DDS", "BGRA8888", "Mesa")


def legal_astc(block, count):
    """Random blocks in which astcenc finds no texel of the error colour, and one of each special kind."""
    void_extent = b"\xfc\xfd" + b"\xff" * 6 + rng.randbytes(8)
    blocks = [void_extent, bytes(16)]
    while len(blocks) < count:
        tries = [rng.randbytes(16) for _ in range(4096)]
        column = astcenc(astc(block, b"".join(tries), block[0], block[1] * len(tries))).reshape(len(tries), -1, 4)
        illegal = (abs(column[..., :3] - [255, 0, 255]) <= 1).all(axis=2).any(axis=1)
        blocks += [b for b, bad in zip(tries, illegal) if not bad]
    return b"".join(blocks[:count])


def astc_sizes():
    sizes = (4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)
    for i, block in enumerate(sizes):
        name, width, height = "ASTC%dx%d" % block, 6 * SCALE * block[0] - 1, 5 * SCALE * block[1] - 3
        data = legal_astc(block, count_blocks(block, width, height))
        file = astc(block, data, width, height)
        pixels = mesa.compressed(0x93B0 + i, data, width, height)
        assert abs(pixels.astype(int) - astcenc(file)).max() <= 1, name
        fixture(f"{name.lower()}.astc", file, pixels, "ASTC", name, "Mesa, and astcenc within 1", 1)
        if block == (6, 5):
            fixture(f"{name.lower()}.pvr", pvr3(27 + i, data, width, height), pixels, "PVR v3", name, "Mesa", 1)
            fixture(f"{name.lower()}.ktx", ktx(0x93B0 + i, data, width, height), pixels, "KTX", name, "Mesa", 1)


(OUT / "want").mkdir(parents=True, exist_ok=True)
for write in library_images, uncompressed, etc, dxt, astc_sizes:
    write()
(OUT / "index.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in index))

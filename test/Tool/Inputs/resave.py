"""usage: resave.py FORM FILE. Prints the file as another system would save it."""
import array
import sys
from pathlib import Path


def swapped(data):
    words = array.array("I", data)
    words.byteswap()
    return words.tobytes()


FORMS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: data.decode().encode("utf-8-sig"),
    "utf16": lambda data: data.decode().encode("utf-16"),
    "big-endian": swapped,
}
sys.stdout.buffer.write(FORMS[sys.argv[1]](Path(sys.argv[2]).read_bytes()))

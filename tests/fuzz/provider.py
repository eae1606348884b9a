"""The fuzzer's bytes, read as choices."""

import random

RAW = b"\xff"  # an input that opens with it is given to the reader as it is


class DataProvider:
    """Once the bytes run out every choice is the first, so the first is always the mildest."""

    def __init__(self, data):
        self.is_raw = data.startswith(RAW)
        self._data, self._at = data, int(self.is_raw)

    def take(self, count):
        self._at += count
        return self._data[self._at - count : self._at]

    def rest(self):
        return self.take(len(self._data))

    def below(self, count):
        return int.from_bytes(self.take(1 if count <= 64 else 2), "little") % count

    def one_in(self, count):
        return self.below(count) == count - 1

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def text(self):
        return self.take(self.below(12)).decode(errors="surrogateescape")


def random_inputs(count, seed=0):
    rng = random.Random(seed)
    return [rng.randbytes(96) for _ in range(count)]

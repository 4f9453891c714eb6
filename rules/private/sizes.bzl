"""The values of builder_size, from which come both the builder's heap and Bazel's scheduling."""

visibility("//rules/...")

# Bazel takes only a top-level function as a resource_set, so each size needs its own.
def _small(_os, _inputs):
    return {"cpu": 2, "memory": 4 << 10}

def _medium(_os, _inputs):
    return {"cpu": 4, "memory": 6 << 10}

def _large(_os, _inputs):
    return {"cpu": 8, "memory": 14 << 10}

def _huge(_os, _inputs):
    return {"cpu": 16, "memory": 28 << 10}

# buildifier: disable=unsorted-dict-items
SIZES = {"small": _small, "medium": _medium, "large": _large, "huge": _huge}

def memory_mb(size):
    return SIZES[size](None, None)["memory"]

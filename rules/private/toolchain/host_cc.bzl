"""Records the versions of the host's C tools.

Bazel knows a detected C toolchain by its paths alone, so two machines with
different C libraries would share one cached executable.
"""

visibility("//rules/...")

_PRODUCTS = ["apple", "clang", "gcc", "glibc", "gnu", "gold", "ld", "lld", "mold"]

def version_words(banner):
    """Keeps the product names and version numbers in a tool's first line.

    Args:
      banner: What `--version` prints. It can name the path that the tool ran
        from, and who built it where.

    Returns:
      Those words, or `unknown`.
    """
    words = [word.strip("(),") for word in banner.strip().partition("\n")[0].lower().split(" ")]
    return " ".join([word for word in words if word in _PRODUCTS or _is_version(word)]) or "unknown"

def _is_version(word):
    return word[:1].isdigit() and "." in word and all([c.isalnum() or c in ".-+~_" for c in word.elems()])

def _output(rctx, *command):
    result = rctx.execute(command, environment = {"LC_ALL": "C"}, timeout = 60)
    return result.stdout.strip() if result.return_code == 0 else ""

def _enterable(rctx, directories):
    # Watching inside a directory that we may not enter is an error. One shell tries them all,
    # since Bazel is slow to start a process.
    return _output(rctx, "/bin/sh", "-c", "for d; do if test -x \"$d\"; then printf '%s\\n' \"$d\"; fi; done", "sh", *directories).splitlines()

def _watch(rctx, search_path, name):
    """Finds a file as the shell finds a program, and watches each place tried."""
    if name.startswith("/"):
        directory, _, name = name.rpartition("/")
        search_path = _enterable(rctx, [directory + "/"])
    for directory in search_path:
        path = rctx.path(directory + "/" + name)
        rctx.watch(path)
        if path.exists:
            return path
    return None

def _watch_part(rctx, search_path, cc, query):
    name = _output(rctx, cc, query)

    # Bazel would drop each `..` without following the links before it.
    if "/../" in name:
        name = _output(rctx, "/bin/sh", "-c", "cd -P \"${0%/*}\" && echo \"$PWD/${0##*/}\"", name)
    if name:
        _watch(rctx, search_path, name)

def _linker(rctx, search_path, cc):
    # The order in which Bazel's detection prefers them.
    for program, flags in [("ld.lld", ["-fuse-ld=lld"]), ("ld.gold", ["-fuse-ld=gold"]), ("ld", [])]:
        _watch_part(rctx, search_path, cc, "-print-prog-name=" + program)
        banner = _output(rctx, cc, "-Wl,--version", *flags)
        if banner:
            return banner
    return ""

def _banners(rctx):
    search_path = _enterable(rctx, [directory for directory in rctx.getenv("PATH", "").split(":") if directory.startswith("/")])
    banners = {"libc": _output(rctx, _watch(rctx, search_path, "getconf") or "/usr/bin/getconf", "GNU_LIBC_VERSION")}
    cc = _watch(rctx, search_path, rctx.getenv("CC", "").strip() or "gcc")
    if cc:
        # cc1 is the compiler proper, which changes when `cc` is only a wrapper.
        _watch_part(rctx, search_path, cc, "-print-prog-name=cc1")
        _watch_part(rctx, search_path, cc, "-print-file-name=libc.so.6")
        banners["compiler"] = _output(rctx, cc, "--version")
        banners["linker"] = _linker(rctx, search_path, cc)
    return banners

def _host_cc_impl(rctx):
    # Visual C++ is not found through CC and PATH, and its path holds its version.
    banners = {} if rctx.os.name.startswith("windows") else _banners(rctx)
    lines = ["{}: {}\n".format(tool, version_words(banners.get(tool, ""))) for tool in ["libc", "compiler", "linker"]]
    rctx.file("facts.txt", "".join(lines), executable = False)
    rctx.file("BUILD.bazel", "exports_files([\"facts.txt\"])\n", executable = False)

host_cc = repository_rule(
    implementation = _host_cc_impl,
    doc = "Writes `facts.txt`: the versions of the host's glibc, C compiler and linker.",
    configure = True,
    local = True,
)

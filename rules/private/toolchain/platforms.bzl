"""The platforms that GraalVM runs on, and what each party calls them."""

visibility("//rules/...")

_OS_CONSTRAINTS = {
    "linux": Label("@platforms//os:linux"),
    "macos": Label("@platforms//os:macos"),
    "windows": Label("@platforms//os:windows"),
}

_CPU_CONSTRAINTS = {
    "amd64": Label("@platforms//cpu:x86_64"),
    "arm64": Label("@platforms//cpu:aarch64"),
}

def _platform(os, cpu):
    return struct(
        os = os,
        cpu = cpu,
        constraints = [_OS_CONSTRAINTS[os], _CPU_CONSTRAINTS[cpu]],
        native_image = "bin/native-image.cmd" if os == "windows" else "bin/native-image",
    )

PLATFORMS = {
    "linux_amd64": _platform("linux", "amd64"),
    "linux_arm64": _platform("linux", "arm64"),
    "macos_amd64": _platform("macos", "amd64"),
    "macos_arm64": _platform("macos", "arm64"),
    "windows_amd64": _platform("windows", "amd64"),
}

_OS_NAMES = {"darwin": "macos", "linux": "linux", "mac": "macos", "windows": "windows"}
_CPU_NAMES = {"aarch64": "arm64", "amd64": "amd64", "arm64": "arm64", "x86_64": "amd64"}

def platform_name(os, cpu):
    """Translates the names that a JVM or a `release` file uses.

    Args:
      os: Such as `Linux`, `Darwin`, `mac os x` or `windows 11`.
      cpu: Such as `x86_64` or `aarch64`.

    Returns:
      `OS_CPU`, which is a key of `PLATFORMS` if GraalVM runs there.
    """
    os = os.lower().split(" ")[0]
    cpu = cpu.lower()
    return "{}_{}".format(_OS_NAMES.get(os, os), _CPU_NAMES.get(cpu, cpu))

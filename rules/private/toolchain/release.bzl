"""Reads a JDK's `release` file."""

load(":platforms.bzl", "platform_name")
load(":versions.bzl", "version_problem")

visibility("//rules/...")

_IMPLEMENTORS = {"GraalVM Community": "community", "Oracle Corporation": "oracle"}

def parse_release(text, is_mandrel = False):
    """Parses the text of a `release` file.

    Args:
      text: Lines such as `JAVA_VERSION="25.0.2"`.
      is_mandrel: Whether the home is Mandrel's, which keeps the `release` of
        the JDK that it is built on.

    Returns:
      A struct of `version`, `distribution` and `platform`, each empty if the
      file does not tell.
    """
    values = {}
    for line in text.splitlines():
        key, _, value = line.partition("=")
        values[key.strip()] = value.strip().strip("\"")

    # The first release of a JDK calls itself "25", not "25.0.0".
    version = values.get("JAVA_VERSION", "")
    if version.isdigit():
        version += ".0.0"
    os, cpu = values.get("OS_NAME"), values.get("OS_ARCH")
    return struct(
        distribution = "mandrel" if is_mandrel else _IMPLEMENTORS.get(values.get("IMPLEMENTOR"), ""),
        platform = platform_name(os, cpu) if os and cpu else "",
        version = version,
    )

def release_problem(release, declared):
    """Says why a GraalVM is not the one that was asked for.

    Args:
      release: The result of `parse_release`.
      declared: A dict with some of the same fields. Empty ones match anything.

    Returns:
      A message, or None if the two agree.
    """
    if not release.version:
        return "its release file has no JAVA_VERSION"
    for field, expected in declared.items():
        found = getattr(release, field)
        if expected and found and expected != found:
            return "its {} is {}, but the build needs {}".format(field, found, expected)
    return version_problem(release.version)

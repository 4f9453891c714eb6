"""GraalVM's distributions and version numbers."""

visibility("//rules/...")

DISTRIBUTIONS = ["community", "oracle", "mandrel"]

_OLDEST_JDK = 21

def version_problem(version):
    """Says why `version` is not a supported JDK version.

    Args:
      version: A string such as `25.0.2`.

    Returns:
      A message, or None for a good version.
    """
    parts = version.split(".")
    if len(parts) < 3 or not all([part.isdigit() for part in parts]):
        return "version {} is not a full JDK version such as \"25.0.2\"".format(repr(version))
    if int(parts[0]) < _OLDEST_JDK:
        return "version {} is too old: rules_aot needs GraalVM for JDK {} or later".format(repr(version), _OLDEST_JDK)
    return None

def version_numbers(version):
    """Returns a good version as a list of integers, which compare in order."""
    return [int(part) for part in version.split(".")]

"""Where each distribution publishes its archives."""

load(":platforms.bzl", "PLATFORMS")

visibility("//rules/...")

# Mandrel has version numbers of its own: 23.1.N.0 is built on JDK 21.0.N.
_MANDREL_LINES = {"21": "23.1", "25": "25.0"}

def archive_urls(distribution, version, platform, mirrors = []):
    """Lists the URLs of an official archive.

    Args:
      distribution: One of `DISTRIBUTIONS`.
      version: A full JDK version.
      platform: A key of `PLATFORMS`.
      mirrors: Templates that replace the official URL.

    Returns:
      The URLs, or none if the archive's name cannot be told from its version.
    """
    official = _official(distribution, version, PLATFORMS[platform])
    if not official:
        return []
    host, path = official
    return [
        template.replace("{path}", path).replace("{file}", path.rpartition("/")[2])
        for template in mirrors or ["https://" + host + "/{path}"]
    ]

def _official(distribution, version, platform):
    numbers = version.split(".")
    fields = {
        "cpu": "aarch64" if platform.cpu == "arm64" else "x64",
        "jdk": numbers[0],
        "os": platform.os,
        "type": "zip" if platform.os == "windows" else "tar.gz",
        "version": version,
    }
    if distribution == "community":
        return "github.com", "graalvm/graalvm-ce-builds/releases/download/jdk-{version}/graalvm-community-jdk-{version}_{os}-{cpu}_bin.{type}".format(**fields)
    if distribution == "oracle":
        fields["version"] = version.removesuffix(".0.0")
        return "download.oracle.com", "graalvm/{jdk}/archive/graalvm-jdk-{version}_{os}-{cpu}_bin.{type}".format(**fields)
    if numbers[0] not in _MANDREL_LINES:
        return None
    fields["cpu"] = fields["cpu"].replace("x64", "amd64")
    fields["version"] = ".".join([_MANDREL_LINES[numbers[0]]] + (numbers + ["0"])[2:4])
    return "github.com", "graalvm/mandrel/releases/download/mandrel-{version}-Final/mandrel-java{jdk}-{os}-{cpu}-{version}-Final.{type}".format(**fields)

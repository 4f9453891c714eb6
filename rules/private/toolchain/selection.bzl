"""Decides from the extension's tags which GraalVM each platform gets."""

load(":checksums.bzl", "CHECKSUMS")
load(":platforms.bzl", "PLATFORMS")
load(":urls.bzl", "archive_urls")
load(":versions.bzl", "version_numbers", "version_problem")

visibility("//rules/...")

_LAST_FOR_INTEL_MACS = "25.0.1"

def select_graalvms(default, tags, host):
    """Chooses a source of GraalVM for every platform.

    Args:
      default: The `download` tag of rules_aot itself.
      tags: The root module's tags: lists named `download`, `archive` and `local`.
      host: The name of the platform that Bazel runs on.

    Returns:
      A struct of `problems`, a list of messages about the tags, and `sources`,
      which maps each platform to a struct if there are none. Its `kind` is
      `archive`, `local` or `unavailable`, its `attrs` are those of the rule for
      that kind, and its `name` is that of the repository or target.
    """
    problems = _problems(tags, host)
    if problems:
        return struct(problems = problems, sources = {})

    defaults = {}
    for platform in PLATFORMS:
        version = _LAST_FOR_INTEL_MACS if _discontinued(default.version, platform) else default.version
        defaults[platform] = _download(default, version, platform)

    # From the least specific to the most, so that the latter wins.
    chosen = dict(defaults)
    for tag in sorted(tags.download, key = lambda tag: bool(tag.platforms)):
        for platform in tag.platforms or PLATFORMS:
            chosen[platform] = _download(tag, tag.version, platform)
    for tag in tags.archive:
        chosen[tag.platform] = _archive(tag.platform, tag.urls, tag.sha256, tag.version, tag.distribution, tag.type)
    for tag in tags.local:
        chosen[host] = struct(kind = "local", attrs = {"path": tag.path, "platform": host})

    # Only the default has the plain name, so that replacing that repository
    # with --override_repository never hides the root module's choice.
    return struct(problems = [], sources = {
        platform: struct(
            name = ("graalvm_" if source == defaults[platform] else "graalvm_custom_") + platform,
            kind = source.kind,
            attrs = source.attrs,
        )
        for platform, source in chosen.items()
    })

def _archive(platform, urls, sha256, version, distribution, archive_type = ""):
    return struct(kind = "archive", attrs = {
        "distribution": distribution,
        "platform": platform,
        "sha256": sha256.lower(),
        "type": archive_type,
        "urls": list(urls),
        "version": version,
    })

def _download(tag, version, platform):
    urls = archive_urls(tag.distribution, version, platform, tag.mirrors)
    sha256 = tag.sha256.get(platform) or CHECKSUMS[tag.distribution].get(version, {}).get(platform)
    if sha256:
        return _archive(platform, urls, sha256, version, tag.distribution)
    if _discontinued(version, platform):
        message = "GraalVM {} is not built for {}. Add to MODULE.bazel: graalvm.download(version = \"{}\", platforms = [\"{}\"])".format(version, platform, _LAST_FOR_INTEL_MACS, platform)
    else:
        message = "rules_aot has no checksum of GraalVM {} ({}) for {}. If {} exists, add its checksum to graalvm.download in MODULE.bazel: sha256 = {{\"{}\": \"...\"}}".format(
            version,
            tag.distribution,
            platform,
            archive_urls(tag.distribution, version, platform)[0],
            platform,
        )
    return struct(kind = "unavailable", attrs = {"message": message})

def _discontinued(version, platform):
    return platform == "macos_amd64" and version_numbers(version) > version_numbers(_LAST_FOR_INTEL_MACS)

def _problems(tags, host):
    problems = []
    for tag in tags.download:
        problems += ["graalvm.download: " + problem for problem in _download_problems(tag)]
    for tag in tags.archive:
        problems += ["graalvm.archive: " + problem for problem in _archive_problems(tag)]

    if len([tag for tag in tags.download if not tag.platforms]) > 1:
        problems.append("graalvm.download: more than one tag applies to all platforms. Keep one, or give the others `platforms`")
    named = [platform for tag in tags.download for platform in tag.platforms] + [tag.platform for tag in tags.archive]
    for platform in PLATFORMS:
        if len([name for name in named if name == platform]) > 1:
            problems.append("graalvm: {} is named more than once by download and archive tags. Keep one".format(platform))

    if len(tags.local) > 1:
        problems.append("graalvm.local: there is more than one such tag. Keep one")
    if tags.local and host not in PLATFORMS:
        problems.append("graalvm.local: " + _platform_problem(host))
    return problems

def _download_problems(tag):
    problems = [_platform_problem(platform) for platform in list(tag.platforms) + tag.sha256.keys()]
    problems += [_checksum_problem(sha256) for sha256 in tag.sha256.values()]
    if any(["{file}" not in mirror and "{path}" not in mirror for mirror in tag.mirrors]):
        problems.append("each of mirrors needs {file} or {path}, as in \"https://example.com/graalvm/{file}\"")
    problems.append(version_problem(tag.version) or _release_problem(tag))
    return [problem for problem in problems if problem]

def _release_problem(tag):
    if not archive_urls(tag.distribution, tag.version, "linux_amd64"):
        return "rules_aot does not know the URLs of {} for JDK {}. Use graalvm.archive".format(tag.distribution, tag.version)
    known = CHECKSUMS[tag.distribution]
    if tag.version not in known and not tag.sha256:
        return "rules_aot has no checksums of GraalVM {} ({}). Choose one of {}, or add sha256 = {{\"linux_amd64\": \"...\"}} with an entry for each platform that you build on".format(tag.version, tag.distribution, ", ".join(known))
    return None

def _archive_problems(tag):
    problems = [
        _platform_problem(tag.platform),
        _checksum_problem(tag.sha256),
        tag.version and version_problem(tag.version),
        not tag.urls and "urls is empty",
    ]
    return [problem for problem in problems if problem]

def _platform_problem(platform):
    if platform in PLATFORMS:
        return None
    return "platform {} is not one of {}".format(repr(platform), ", ".join(PLATFORMS))

def _checksum_problem(sha256):
    if len(sha256) == 64 and not sha256.lower().strip("0123456789abcdef"):
        return None
    return "sha256 {} is not 64 hexadecimal digits".format(repr(sha256))

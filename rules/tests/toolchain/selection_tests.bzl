"""Tests of which GraalVM the extension's tags give each platform."""

load("@bazel_skylib//lib:unittest.bzl", "asserts", "unittest")
load("//rules/private/toolchain:checksums.bzl", "CHECKSUMS")
load("//rules/private/toolchain:platforms.bzl", "PLATFORMS")
load("//rules/private/toolchain:selection.bzl", "select_graalvms")
load("//rules/private/toolchain:urls.bzl", "archive_urls")

visibility("private")

_SHA256 = "ab" * 32

def _download(version = "25.0.2", distribution = "community", mirrors = [], platforms = [], sha256 = {}):
    return struct(version = version, distribution = distribution, mirrors = mirrors, platforms = platforms, sha256 = sha256)

def _archive(platform = "linux_arm64", urls = ["https://example.com/g.zip"], sha256 = _SHA256, version = ""):
    return struct(platform = platform, urls = urls, sha256 = sha256, version = version, distribution = "", type = "")

def _select(download = [], archive = [], local = [], host = "linux_amd64"):
    return select_graalvms(_download(), struct(download = download, archive = archive, local = local), host)

def _summary(selection):
    return [
        "{} {}".format(source.name, source.attrs.get("version") or source.kind)
        for source in selection.sources.values()
    ]

def _default_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, [
        "graalvm_linux_amd64 25.0.2",
        "graalvm_linux_arm64 25.0.2",
        "graalvm_macos_amd64 25.0.1",
        "graalvm_macos_arm64 25.0.2",
        "graalvm_windows_amd64 25.0.2",
    ], _summary(_select()))

    # Pinning the default's version keeps its repository, and so the cache keys.
    asserts.equals(env, _select().sources["linux_amd64"], _select(download = [_download()]).sources["linux_amd64"])
    return unittest.end(env)

def _precedence_impl(ctx):
    env = unittest.begin(ctx)
    downloads = [_download("25.0.1", platforms = ["macos_amd64"]), _download("21.0.2")]
    for order in [downloads, reversed(downloads)]:
        asserts.equals(env, [
            "graalvm_custom_linux_amd64 local",
            "graalvm_custom_linux_arm64 archive",
            "graalvm_macos_amd64 25.0.1",
            "graalvm_custom_macos_arm64 21.0.2",
            "graalvm_custom_windows_amd64 21.0.2",
        ], _summary(_select(order, [_archive(), _archive("linux_amd64")], [struct(path = "/opt/graalvm")])))
    return unittest.end(env)

def _checksums_impl(ctx):
    env = unittest.begin(ctx)
    sources = _select([_download("25.0.9", sha256 = {"linux_amd64": _SHA256.upper()})]).sources
    asserts.equals(env, _SHA256, sources["linux_amd64"].attrs["sha256"])
    asserts.equals(env, ["archive"] + ["unavailable"] * 4, [source.kind for source in sources.values()])
    asserts.true(env, "sha256 = {\"linux_arm64\": " in sources["linux_arm64"].attrs["message"])
    asserts.true(env, "version = \"25.0.1\", platforms = [\"macos_amd64\"]" in sources["macos_amd64"].attrs["message"])

    seen = {}
    for distribution, versions in CHECKSUMS.items():
        for version, checksums in versions.items():
            # Given as a user's, they go through the check of their form.
            asserts.equals(env, [], _select([_download(version, distribution, sha256 = checksums)]).problems)
            for sha256 in checksums.values():
                asserts.false(env, sha256 in seen, "listed twice: " + sha256)
                seen[sha256] = True
    return unittest.end(env)

def _urls_impl(ctx):
    env = unittest.begin(ctx)
    community = "https://github.com/graalvm/graalvm-ce-builds/releases/download/"
    mandrel = "https://github.com/graalvm/mandrel/releases/download/"
    for release, url in {
        ("community", "25.0.2", "linux_amd64"): community + "jdk-25.0.2/graalvm-community-jdk-25.0.2_linux-x64_bin.tar.gz",
        ("community", "25.0.2", "macos_arm64"): community + "jdk-25.0.2/graalvm-community-jdk-25.0.2_macos-aarch64_bin.tar.gz",
        ("community", "25.0.0", "windows_amd64"): community + "jdk-25.0.0/graalvm-community-jdk-25.0.0_windows-x64_bin.zip",
        ("oracle", "21.0.2", "linux_arm64"): "https://download.oracle.com/graalvm/21/archive/graalvm-jdk-21.0.2_linux-aarch64_bin.tar.gz",
        ("oracle", "25.0.0", "macos_amd64"): "https://download.oracle.com/graalvm/25/archive/graalvm-jdk-25_macos-x64_bin.tar.gz",
        ("mandrel", "21.0.2", "linux_arm64"): mandrel + "mandrel-23.1.2.0-Final/mandrel-java21-linux-aarch64-23.1.2.0-Final.tar.gz",
        ("mandrel", "25.0.2", "linux_amd64"): mandrel + "mandrel-25.0.2.0-Final/mandrel-java25-linux-amd64-25.0.2.0-Final.tar.gz",
        ("mandrel", "25.0.4.1", "windows_amd64"): mandrel + "mandrel-25.0.4.1-Final/mandrel-java25-windows-amd64-25.0.4.1-Final.zip",
    }.items():
        asserts.equals(env, [url], archive_urls(*release))

    asserts.equals(env, [
        "https://a.example/graalvm-jdk-21.0.2_windows-x64_bin.zip?x",
        "https://b.example/graalvm/21/archive/graalvm-jdk-21.0.2_windows-x64_bin.zip",
    ], archive_urls("oracle", "21.0.2", "windows_amd64", ["https://a.example/{file}?x", "https://b.example/{path}"]))
    return unittest.end(env)

def _misuse_impl(ctx):
    env = unittest.begin(ctx)
    local = struct(path = "")
    for selection, expected in [
        (_select([_download("25")]), "graalvm.download: version \"25\" is not a full JDK version"),
        (_select([_download("25.0.x")]), "is not a full JDK version"),
        (_select([_download("17.0.9")]), "is too old"),
        (_select([_download("25.0.9")]), "no checksums of GraalVM 25.0.9 (community). Choose one of 21.0.2, 25.0.1, 25.0.2"),
        (_select([_download("24.0.2", "mandrel")]), "Use graalvm.archive"),
        (_select([_download(platforms = ["linux-x64"])]), "platform \"linux-x64\" is not one of " + ", ".join(PLATFORMS)),
        (_select([_download(sha256 = {"linux": _SHA256})]), "platform \"linux\" is not one of"),
        (_select([_download(sha256 = {"linux_amd64": ""})]), "is not 64 hexadecimal digits"),
        (_select([_download(mirrors = ["https://example.com"])]), "needs {file} or {path}"),
        (_select([_download(), _download("21.0.2")]), "more than one tag applies to all platforms"),
        (_select([_download(platforms = ["linux_arm64"])], [_archive()]), "linux_arm64 is named more than once"),
        (_select(archive = [_archive(sha256 = "")]), "graalvm.archive: sha256 \"\" is not"),
        (_select(archive = [_archive(sha256 = "a" * 30 + "xy" + "a" * 32)]), "is not 64 hexadecimal digits"),
        (_select(archive = [_archive(urls = [])]), "urls is empty"),
        (_select(archive = [_archive(version = "latest")]), "is not a full JDK version"),
        (_select(archive = [_archive("windows_arm64")]), "platform \"windows_arm64\" is not one of"),
        (_select(local = [local, local]), "graalvm.local: there is more than one"),
        (_select(local = [local], host = "linux_riscv64"), "graalvm.local: platform \"linux_riscv64\""),
    ]:
        problems = selection.problems
        asserts.true(env, len(problems) == 1 and expected in problems[0], "want {}, got {}".format(expected, problems))

    # An unusual host can still build remotely.
    asserts.equals(env, [], _select(host = "linux_riscv64").problems)
    return unittest.end(env)

_default_test = unittest.make(_default_impl)
_precedence_test = unittest.make(_precedence_impl)
_checksums_test = unittest.make(_checksums_impl)
_urls_test = unittest.make(_urls_impl)
_misuse_test = unittest.make(_misuse_impl)

def selection_tests(name):
    unittest.suite(name, _default_test, _precedence_test, _checksums_test, _urls_test, _misuse_test)

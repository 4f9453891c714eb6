"""Repositories that hold one GraalVM, as the target `:graalvm`."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "get_auth")
load(":platforms.bzl", "PLATFORMS")
load(":release.bzl", "parse_release", "release_problem")

visibility("//rules/...")

_BUILD = """\
load({toolchain_bzl}, "graalvm_toolchain")

graalvm_toolchain(
    name = "graalvm",
    srcs = glob({srcs}, exclude = {sources}, allow_empty = True),
    distribution = {distribution},
    jdk_srcs = glob({jdk_srcs}, exclude = {sources} + {not_jdk}, allow_empty = True),
    platform = {platform},
    release = {release},
    version = {version},
    visibility = ["//visibility:public"],
)
"""

_SOURCES = ["lib/src.zip", "lib/**/*.src.zip"]
_NOT_JDK = ["lib/graalvm/**", "lib/static/**", "lib/svm/**", "lib/truffle/**"]

# Deep enough for a directory around macOS's NAME/Contents/Home.
_MAX_HOME_DEPTH = 4

def _declare(rctx, home, prefix, origin, declared):
    """Checks the JDK home at `home`, and declares its files, found under `prefix`."""
    platform = PLATFORMS[rctx.attr.platform]

    # On macOS the marker is outside Contents/Home.
    bundle = home.dirname.dirname if str(home).endswith("/Contents/Home") else home
    release = parse_release(
        rctx.read(home.get_child("release")),
        is_mandrel = bundle.get_child("mandrel.release").exists,
    )
    problem = release_problem(release, dict(declared, platform = rctx.attr.platform))
    if problem:
        fail("{}: {}".format(origin, problem))
    if not home.get_child(platform.native_image).exists:
        fail("{}: it has no {}, so it is not a GraalVM with Native Image".format(origin, platform.native_image))

    patterns = {
        # Windows keeps the JVM's libraries in bin.
        "jdk_srcs": ["conf/**", "lib/**"] + (["bin/**"] if platform.os == "windows" else ["bin/java", "bin/javac"]),
        "not_jdk": _NOT_JDK,
        "sources": _SOURCES,
        "srcs": [platform.native_image, "include/**", "lib/**"],
    }
    values = {name: [prefix + pattern for pattern in group] for name, group in patterns.items()}
    values.update(
        distribution = release.distribution or declared.get("distribution") or "community",
        platform = rctx.attr.platform,
        release = prefix + "release",
        toolchain_bzl = str(Label("//rules:toolchain.bzl")),
        version = release.version,
    )
    rctx.file("BUILD.bazel", _BUILD.format(**{name: repr(value) for name, value in values.items()}), executable = False)

def _find_home(rctx, top, origin):
    """Returns the shallowest directory under `top` that has a release file."""
    level = [top]
    for _ in range(_MAX_HOME_DEPTH + 1):
        homes = [directory for directory in level if rctx.path(directory + "/release").exists and rctx.path(directory + "/bin").is_dir]
        if len(homes) > 1:
            fail("{}: it holds several JDKs: {}".format(origin, ", ".join([home.removeprefix(top + "/") for home in sorted(homes)])))
        if homes:
            return homes[0]
        level = [directory + "/" + child.basename for directory in level for child in rctx.path(directory).readdir() if child.is_dir]
    fail("{}: it holds no JDK: no directory in its top {} levels has `release` and `bin`".format(origin, _MAX_HOME_DEPTH))

def _graalvm_archive_impl(rctx):
    rctx.download_and_extract(
        url = rctx.attr.urls,
        auth = get_auth(rctx, rctx.attr.urls),
        output = "archive",
        sha256 = rctx.attr.sha256,
        type = rctx.attr.type,
    )

    # The rest of a URL can hold a token.
    origin = "GraalVM archive " + rctx.attr.urls[0].partition("?")[0].rpartition("/")[2]

    # The home stays where it was unpacked: Bazel 7 cannot rename it, and a
    # link to it would be absolute.
    home = _find_home(rctx, "archive", origin)

    # A BUILD file on the way to the home would hide it from `glob`.
    parts = home.split("/")
    for depth in range(len(parts)):
        for name in ["BUILD", "BUILD.bazel"]:
            rctx.delete("/".join(parts[:depth + 1] + [name]))

    _declare(rctx, rctx.path(home), home + "/", origin, {"distribution": rctx.attr.distribution, "version": rctx.attr.version})
    return rctx.repo_metadata(reproducible = True) if hasattr(rctx, "repo_metadata") else None

graalvm_archive = repository_rule(
    implementation = _graalvm_archive_impl,
    doc = "Downloads a GraalVM. The attributes are those of the `archive` tag.",
    attrs = {
        "distribution": attr.string(),
        "platform": attr.string(mandatory = True),
        "sha256": attr.string(mandatory = True),
        "type": attr.string(),
        "urls": attr.string_list(mandatory = True),
        "version": attr.string(),
    },
)

def _graalvm_local_impl(rctx):
    path = rctx.attr.path or rctx.getenv("GRAALVM_HOME")
    if not path:
        fail("graalvm.local: give it a path, or set GRAALVM_HOME")
    origin = "graalvm.local: " + path

    # An absolute path replaces the workspace's.
    given = rctx.workspace_root.get_child(path)
    homes = [home for home in [given, given.get_child("Contents/Home")] if home.get_child("release").exists]
    if not homes:
        fail("{}: {}".format(origin, "it has no release file, so it is not a JDK home" if given.exists else "no such directory"))
    home = homes[0]
    _declare(rctx, home, "", origin, {})

    parts = [home.get_child(name) for name in ["bin", "conf", "include", "lib", "release"]]
    if any([str(spelling).startswith("/tmp/") for spelling in [home, home.realpath]]):
        # The Linux sandbox has a /tmp of its own, where links would lead nowhere.
        rctx.watch_tree(home)
        result = rctx.execute(["cp", "-RH"] + [part for part in parts if part.exists] + ["."])
        if result.return_code:
            fail("{}: {}".format(origin, result.stderr))
    else:
        for part in parts:
            rctx.symlink(part, part.basename)

graalvm_local = repository_rule(
    implementation = _graalvm_local_impl,
    doc = "Links to an installed GraalVM. Reading its release file makes Bazel watch it.",
    attrs = {
        "path": attr.string(),
        "platform": attr.string(mandatory = True),
    },
)

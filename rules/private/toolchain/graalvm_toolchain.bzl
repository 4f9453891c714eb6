"""The `graalvm_toolchain` rule and its provider."""

load(":platforms.bzl", "PLATFORMS")
load(":versions.bzl", "DISTRIBUTIONS", "version_problem")

visibility("//rules/...")

GraalVMInfo = provider(
    doc = "A GraalVM installation: the `graalvm` field of the toolchain's `ToolchainInfo`.",
    fields = {
        "cpu": "(str) The CPU it runs on: `amd64` or `arm64`.",
        "distribution": "(str) `community`, `oracle` or `mandrel`.",
        "files": "(depset[File]) All that `native-image` needs, `release` and `jdk_files` included.",
        "jdk_files": "(depset[File]) What `java` and `javac` need, `release` included.",
        "native_image": "(File) The launcher to run: what `bin/native-image` links to, or `bin/native-image.cmd` on Windows.",
        "os": "(str) The system it runs on: `linux`, `macos` or `windows`.",
        "release": "(File) The file named `release`. Its directory is the JDK home.",
        "target": "(struct or None) In a cross build, the `cpu`, `release` and library `files` of the target's GraalVM.",
        "version": "(str) The JDK version, such as `25.0.2`.",
    },
)

def _graalvm_toolchain_impl(ctx):
    problem = version_problem(ctx.attr.version)
    if problem:
        fail(problem)
    release = ctx.file.release
    if release.basename != "release":
        fail("release must be the file named `release` in the JDK home, not " + release.short_path)

    platform = PLATFORMS[ctx.attr.platform]
    home = release.path.removesuffix("release")
    srcs = {file.path: file for file in ctx.files.srcs}
    if home + platform.native_image not in srcs:
        fail("srcs lacks {}, next to {}".format(platform.native_image, release.short_path))

    # bin/native-image is a link, which remote execution turns into a copy.
    # Mandrel's launcher, a script, then looks for its jars in the wrong place.
    native_image = srcs.get(home + "lib/svm/bin/native-image") or srcs[home + platform.native_image]

    jdk_files = depset([release] + (ctx.files.jdk_srcs or ctx.files.srcs))
    graalvm = GraalVMInfo(
        cpu = platform.cpu,
        distribution = ctx.attr.distribution,
        files = depset(ctx.files.srcs, transitive = [jdk_files]),
        jdk_files = jdk_files,
        native_image = native_image,
        os = platform.os,
        release = release,
        target = None,
        version = ctx.attr.version,
    )
    return [DefaultInfo(files = graalvm.files), platform_common.ToolchainInfo(graalvm = graalvm)]

graalvm_toolchain = rule(
    implementation = _graalvm_toolchain_impl,
    doc = "A GraalVM installation, for a `toolchain` of type `@rules_aot//rules:toolchain_type`.",
    attrs = {
        "distribution": attr.string(
            doc = "Who built it.",
            default = "community",
            values = DISTRIBUTIONS,
        ),
        "jdk_srcs": attr.label_list(
            doc = "What `java` and `javac` need. All of `srcs` if empty.",
            allow_files = True,
        ),
        "platform": attr.string(
            doc = "The platform it runs on.",
            mandatory = True,
            values = PLATFORMS.keys(),
        ),
        "release": attr.label(
            doc = "The file named `release` in the JDK home.",
            allow_single_file = True,
            mandatory = True,
        ),
        "srcs": attr.label_list(
            doc = "What `native-image` needs besides `jdk_srcs`, starting with `bin/native-image`.",
            allow_files = True,
            mandatory = True,
        ),
        "version": attr.string(
            doc = "The JDK version, such as `25.0.2`.",
            mandatory = True,
        ),
    },
    provides = [platform_common.ToolchainInfo],
)

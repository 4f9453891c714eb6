"""Analysis tests of `graalvm_toolchain`."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//rules:toolchain.bzl", "graalvm_toolchain")

visibility("private")

def _provider_impl(ctx):
    env = analysistest.begin(ctx)
    graalvm = analysistest.target_under_test(env)[platform_common.ToolchainInfo].graalvm

    def names(files):
        return " ".join(sorted([file.path.removeprefix(graalvm.release.dirname + "/") for file in files]))

    found = {
        "files": names(graalvm.files.to_list()),
        "identity": " ".join([graalvm.distribution, graalvm.version, graalvm.os, graalvm.cpu]),
        "jdk_files": names(graalvm.jdk_files.to_list()),
        "native_image": names([graalvm.native_image]),
    }
    asserts.equals(env, ctx.attr.expected, {field: found[field] for field in ctx.attr.expected})
    return analysistest.end(env)

def _failure_impl(ctx):
    env = analysistest.begin(ctx)
    asserts.expect_failure(env, ctx.attr.expected)
    return analysistest.end(env)

_provider_test = analysistest.make(_provider_impl, attrs = {"expected": attr.string_dict()})
_failure_test = analysistest.make(_failure_impl, attrs = {"expected": attr.string()}, expect_failure = True)

def _case(name, test, expected, **attrs):
    defaults = {"platform": "linux_arm64", "release": "home/release", "srcs": ["home/bin/native-image"], "version": "25.0.2"}
    graalvm_toolchain(name = name + "_subject", tags = ["manual"], **(defaults | attrs))
    test(name = name, size = "small", expected = expected, target_under_test = name + "_subject")
    return name

def rule_tests(name):
    """Declares the tests. The files that they name are never read, and do not exist.

    Args:
      name: The name of their suite.
    """
    native.test_suite(name = name, tests = [
        _case(
            "official_layout_test",
            _provider_test,
            {
                "files": "bin/java bin/native-image lib/svm/bin/native-image release",
                "identity": "community 25.0.2 linux arm64",
                "jdk_files": "bin/java release",
                "native_image": "lib/svm/bin/native-image",
            },
            jdk_srcs = ["home/bin/java"],
            srcs = ["home/bin/native-image", "home/lib/svm/bin/native-image"],
        ),
        _case("only_srcs_test", _provider_test, {"jdk_files": "bin/native-image release", "native_image": "bin/native-image"}),
        _case(
            "windows_test",
            _provider_test,
            {"identity": "oracle 21.0.2 windows amd64", "native_image": "bin/native-image.cmd"},
            distribution = "oracle",
            platform = "windows_amd64",
            srcs = ["home/bin/native-image.cmd"],
            version = "21.0.2",
        ),
        _case("no_launcher_test", _failure_test, "srcs lacks bin/native-image.cmd", platform = "windows_amd64"),
        _case("launcher_of_other_home_test", _failure_test, "srcs lacks bin/native-image", release = "other/release"),
        _case("wrong_release_test", _failure_test, "must be the file named `release`", release = "home/README"),
        _case("short_version_test", _failure_test, "is not a full JDK version", version = "25"),
    ])

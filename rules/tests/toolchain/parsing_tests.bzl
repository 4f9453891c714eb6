"""Tests of what is read from release files and from the host's tools."""

load("@bazel_skylib//lib:unittest.bzl", "asserts", "unittest")
load("//rules/private/toolchain:host_cc.bzl", "version_words")
load("//rules/private/toolchain:platforms.bzl", "platform_name")
load("//rules/private/toolchain:release.bzl", "parse_release", "release_problem")

visibility("private")

_COMMUNITY = """\
IMPLEMENTOR="GraalVM Community"
JAVA_VERSION="21.0.2"
JAVA_VERSION_DATE="2024-01-16"
OS_ARCH="aarch64"
OS_NAME="Darwin"
GRAALVM_VERSION="23.1.2"
"""

def _release_impl(ctx):
    env = unittest.begin(ctx)
    community = struct(distribution = "community", platform = "macos_arm64", version = "21.0.2")
    asserts.equals(env, community, parse_release(_COMMUNITY))
    asserts.equals(env, community, parse_release(_COMMUNITY.replace("\n", "\r\n\r\n")))
    asserts.equals(
        env,
        struct(distribution = "oracle", platform = "", version = "25.0.0"),
        parse_release("IMPLEMENTOR=\"Oracle Corporation\"\nJAVA_VERSION=\"25\""),
    )
    asserts.equals(env, "mandrel", parse_release("IMPLEMENTOR=\"Eclipse Adoptium\"", is_mandrel = True).distribution)
    return unittest.end(env)

def _disagreement_impl(ctx):
    env = unittest.begin(ctx)
    for text, declared, problem in [
        (_COMMUNITY, {"distribution": "", "platform": "macos_arm64", "version": "21.0.2"}, None),
        ("JAVA_VERSION=25.0.2", {"distribution": "oracle", "platform": "linux_amd64"}, None),
        (_COMMUNITY, {"version": "25.0.2"}, "its version is 21.0.2, but the build needs 25.0.2"),
        (_COMMUNITY, {"platform": "macos_amd64"}, "its platform is macos_arm64, but the build needs macos_amd64"),
        (_COMMUNITY, {"distribution": "oracle"}, "its distribution is community, but the build needs oracle"),
        ("", {"version": "25.0.2"}, "its release file has no JAVA_VERSION"),
        ("JAVA_VERSION=17.0.9", {}, "version \"17.0.9\" is too old: rules_aot needs GraalVM for JDK 21 or later"),
    ]:
        asserts.equals(env, problem, release_problem(parse_release(text), declared))
    return unittest.end(env)

def _host_platform_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, "linux_amd64", platform_name("linux", "amd64"))
    asserts.equals(env, "macos_amd64", platform_name("mac os x", "x86_64"))
    asserts.equals(env, "windows_amd64", platform_name("windows server 2022", "amd64"))
    asserts.equals(env, "freebsd_arm64", platform_name("freebsd", "aarch64"))
    return unittest.end(env)

def _banner_impl(ctx):
    env = unittest.begin(ctx)
    for banner, words in {
        "": "unknown",
        "/home/me/bin/cc (built by me@10.0.0.1 in /src/1.2) 14.1.0": "14.1.0",
        "Apple clang version 17.0.0 (clang-1700.0.13.5)\nInstalledDir: /Users/me/17.1": "apple clang 17.0.0",
        "GNU gold (GNU Binutils for Debian 2.40) 1.16": "gnu gold gnu 2.40 1.16",
        "clang version 19.0.0git (/home/me/llvm 0a1b2c3)": "clang 19.0.0git",
        "gcc (Debian 12.2.0-14+deb12u1) 12.2.0\nCopyright (C) 2022": "gcc 12.2.0-14+deb12u1 12.2.0",
        "glibc 2.36\n": "glibc 2.36",
    }.items():
        asserts.equals(env, words, version_words(banner))
    return unittest.end(env)

_release_test = unittest.make(_release_impl)
_disagreement_test = unittest.make(_disagreement_impl)
_host_platform_test = unittest.make(_host_platform_impl)
_banner_test = unittest.make(_banner_impl)

def parsing_tests(name):
    unittest.suite(name, _release_test, _disagreement_test, _host_platform_test, _banner_test)

"""Analysis tests of native_oci_image, on stand-ins that need no toolchain for their platform."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//rules:defs.bzl", "native_oci_image")
load("//rules:providers.bzl", "NativeImageInfo", "NativeImageSetInfo")

def _stand_in_impl(ctx):
    def file(name):
        out = ctx.actions.declare_file(name)
        ctx.actions.write(out, "")
        return out

    def image(platform):
        os, cpu = platform.split("_")
        stem = "{}/{}/{}-{}".format(ctx.label.name, platform, ctx.var["COMPILATION_MODE"], cpu)
        pinned = ctx.attr.toolchain == "pinned"
        return NativeImageInfo(
            cpu = cpu,
            host_facts = None if pinned else file(stem + ".facts"),
            image = file(stem + ctx.attr.extension),
            libraries = file(stem + ".libs"),
            link = ctx.attr.link,
            os = os,
            runfiles = ctx.runfiles(ctx.files.data, root_symlinks = {"top": file for file in ctx.files.data}),
            runtime_files = depset([file(stem + ".cc/libc.so.6"), file(stem + ".cc/stdio.h")] if pinned else []),
            sbom = file(stem + ".cdx.json"),
            sysroot = ctx.attr.sysroot,
        )

    images = {platform: image(platform) for platform in depset(ctx.attr.platforms).to_list()}
    listed = [images[platform] for platform in ctx.attr.platforms]
    return [NativeImageSetInfo(images = listed, repo_mapping = file(ctx.label.name + ".repo_mapping")) if len(listed) > 1 else listed[0]]

stand_in = rule(
    implementation = _stand_in_impl,
    doc = "A native_image whose files are named after the compilation mode and the CPU.",
    attrs = {
        "data": attr.label_list(allow_files = True),
        "extension": attr.string(),
        "link": attr.string(default = "dynamic"),
        "platforms": attr.string_list(default = ["linux_amd64"]),
        "sysroot": attr.string(),
        "toolchain": attr.string(default = "host"),
    },
)

def _short(arg):
    flag, _, value = arg.partition("=")
    return flag + "=" + value.split("/")[-1] if value.startswith("bazel-out/") else arg

def _facts_test_impl(ctx):
    env = analysistest.begin(ctx)
    facts = []
    for action in analysistest.target_actions(env):
        name = action.mnemonic.removeprefix("NativeOci").lower()
        facts += ["%s %s" % (name, _short(arg)) for arg in action.argv or []]
        facts += ["%s input %s" % (name, file.basename) for file in action.inputs.to_list()]
    for fact in ctx.attr.has:
        asserts.true(env, fact in facts, "missing %r among %s" % (fact, [f for f in facts if not f.startswith("certificates input")]))
    for prefix in ctx.attr.lacks:
        asserts.equals(env, [], [fact for fact in facts if fact.startswith(prefix)])
    return analysistest.end(env)

_facts_test = analysistest.make(_facts_test_impl, attrs = {"has": attr.string_list(), "lacks": attr.string_list()})

def _failure_test_impl(ctx):
    env = analysistest.begin(ctx)
    asserts.expect_failure(env, ctx.attr.message)
    return analysistest.end(env)

_failure_test = analysistest.make(_failure_test_impl, attrs = {"message": attr.string()}, expect_failure = True)

def _container(name, image, attributes):
    stand_in(name = name + "_program", tags = ["manual"], **image)
    native_oci_image(name = name, image = name + "_program", tags = ["manual"], **attributes)

def expect(name, has, lacks = [], image = {}, **attributes):
    """Tests the arguments and inputs of a container's actions. lacks holds prefixes."""
    _container(name, image, attributes)
    _facts_test(name = name + "_test", size = "small", target_under_test = name, has = has, lacks = lacks)

def expect_failure(name, message, image = {}, **attributes):
    """Tests that a container with these attributes fails in analysis."""
    _container(name, image, attributes)
    _failure_test(name = name + "_test", size = "small", target_under_test = name, message = message)

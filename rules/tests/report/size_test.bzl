"""Tests how the size check and the page hang on the compile."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")

def _names(files):
    return [file.basename for file in files]

def _size_test_impl(ctx):
    env = analysistest.begin(ctx)
    target = analysistest.target_under_test(env)
    actions = {action.mnemonic: action for action in analysistest.target_actions(env)}
    compile, size, page = actions["NativeImageCompile"], actions["NativeImageSize"], actions["NativeImageReport"]
    name = target.label.name

    asserts.equals(env, [], [arg for arg in compile.argv if "max-size" in arg])
    asserts.equals(env, ctx.attr.limit, [arg for arg in size.argv if "max-size" in arg])
    asserts.true(env, "--final-name=" + name in compile.argv)
    asserts.equals(env, target[DefaultInfo].files.to_list(), size.outputs.to_list())

    # The report of an image that is too large can still be built.
    groups = target[OutputGroupInfo]
    asserts.equals(env, [name + ".report.html", name + ".report", name + ".log"], _names(groups.report.to_list()))
    asserts.false(env, name in _names(page.inputs.to_list()))

    # Bazel would run a validation for every target that depends on this one.
    after_compile = compile.outputs.to_list() + size.outputs.to_list() + page.outputs.to_list()
    asserts.equals(env, [], [file for file in groups["_validation"].to_list() if file in after_compile])
    return analysistest.end(env)

size_test = analysistest.make(_size_test_impl, attrs = {"limit": attr.string_list()})

"""Analysis tests of native_verify_test and native_trace."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")

def _runfiles_test_impl(ctx):
    env = analysistest.begin(ctx)
    target = analysistest.target_under_test(env)
    names = [file.basename for file in target[DefaultInfo].default_runfiles.files.to_list()]
    asserts.equals(env, [], [name for name in ctx.attr.has if name not in names], "missing")
    asserts.equals(env, [], [name for name in ctx.attr.lacks if name in names], "unwanted")
    return analysistest.end(env)

runfiles_test = analysistest.make(_runfiles_test_impl, attrs = {"has": attr.string_list(), "lacks": attr.string_list()})

def _arguments_test_impl(ctx):
    env = analysistest.begin(ctx)
    actions = [action for action in analysistest.target_actions(env) if action.mnemonic == "NativeImageTrace"]
    asserts.equals(env, [], [argument for argument in ctx.attr.has if argument not in actions[0].argv], "missing")
    return analysistest.end(env)

arguments_test = analysistest.make(_arguments_test_impl, attrs = {"has": attr.string_list()})

"""Analysis tests of what NAME.jvm and native_test hold."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")

def _facts(env):
    target = analysistest.target_under_test(env)
    facts = ["runfile " + file.basename for file in target[DefaultInfo].default_runfiles.files.to_list()]
    facts += ["env %s=%s" % item for item in target[RunEnvironmentInfo].environment.items()]
    for action in analysistest.target_actions(env):
        for arg in action.argv or []:
            flag, _, value = arg.partition("=")
            facts.append("%s %s=%s" % (action.mnemonic, flag, value.rpartition("/")[2]))
    return facts

def _facts_test_impl(ctx):
    env = analysistest.begin(ctx)
    facts = _facts(env)
    asserts.equals(env, [], [fact for fact in ctx.attr.has if fact not in facts], "missing")
    asserts.equals(env, [], [fact for fact in ctx.attr.lacks if fact in facts], "present")
    return analysistest.end(env)

facts_test = analysistest.make(_facts_test_impl, attrs = {"has": attr.string_list(), "lacks": attr.string_list()})

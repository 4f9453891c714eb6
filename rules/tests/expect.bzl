"""Analysis tests as data: what the actions of a native_image hold, and what they do not."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//rules:defs.bzl", "native_image")
load("//rules:providers.bzl", "NativeImageInfo")

_MNEMONICS = {
    "NativeImageCheck": "check",
    "NativeImageCompile": "compile",
    "NativeImageDubbo": "dubbo",
    "NativeImageMerge": "merge",
    "NativeImageMicronaut": "micronaut",
    "NativeImageOutside": "outside",
    "NativeImageQuarkus": "quarkus",
    "NativeImageRehearsal": "rehearsal",
    "NativeImageSpring": "spring",
}

def _facts(env):
    """Describes the target in lines such as `compile arg --gc=serial` and `merge input a.jar`."""
    target = analysistest.target_under_test(env)
    image = target[NativeImageInfo].image
    facts = ["image " + image.basename]
    for action in analysistest.target_actions(env):
        name = _MNEMONICS.get(action.mnemonic)
        if name:
            arguments = [arg.replace(image.dirname + "/", "") for arg in action.argv]
            facts += ["%s arg %s" % (name, arg) for arg in arguments]
            facts += ["%s input %s" % (name, file.basename) for file in action.inputs.to_list()]
            facts += ["%s env %s" % (name, key) for key in action.env]
            facts.append("%s order %s" % (name, " ".join([arg.split("/")[-1].split("=")[-1] for arg in arguments if arg.startswith(("--classpath=", "--framework-jar="))])))
        elif action.mnemonic == "FileWrite":
            facts.append("declares " + action.content)
    facts += ["runfile " + file.basename for file in target[DefaultInfo].default_runfiles.files.to_list()]
    facts += ["run env %s=%s" % item for item in target[RunEnvironmentInfo].environment.items()]
    for group in ["_validation", "check", "debug_info", "headers", "libraries", "manifest", "report", "sbom"]:
        facts += ["group %s %s" % (group, file.basename) for file in target[OutputGroupInfo][group].to_list()]
    return facts

def _matches(pattern, facts):
    return [fact for fact in facts if (fact.startswith(pattern[:-1]) if pattern.endswith("*") else fact == pattern)]

def _facts_test_impl(ctx):
    env = analysistest.begin(ctx)
    facts = _facts(env)
    for pattern in ctx.attr.has:
        asserts.true(env, _matches(pattern, facts), "missing %r among %s" % (pattern, _matches(" ".join(pattern.split(" ")[:2]) + "*", facts)))
    for pattern in ctx.attr.lacks:
        asserts.equals(env, [], _matches(pattern, facts))
    return analysistest.end(env)

def _make(settings):
    return analysistest.make(_facts_test_impl, attrs = {"has": attr.string_list(), "lacks": attr.string_list()}, config_settings = settings)

_fastbuild_test = _make({"//command_line_option:compilation_mode": "fastbuild"})
opt_test = _make({"//command_line_option:compilation_mode": "opt"})
dbg_test = _make({"//command_line_option:compilation_mode": "dbg"})
large_by_default_test = _make({str(Label("//rules:builder_size")): "large"})
pinned_cc_test = _make({"//command_line_option:extra_toolchains": ["//rules/tests:pinned_cc"]})

def _failure_test_impl(ctx):
    env = analysistest.begin(ctx)
    asserts.expect_failure(env, ctx.attr.message)
    return analysistest.end(env)

_failure_test = analysistest.make(_failure_test_impl, attrs = {"message": attr.string()}, expect_failure = True)

def _image(name, attributes):
    native_image(name = name, tags = ["manual"], **({"deps": [":plain.jar"], "main_class": "a.Main"} | attributes))

def expect(name, has = [], lacks = [], test = _fastbuild_test, **attributes):
    """Tests the facts of an image with these attributes. A final * in a fact matches any rest."""
    _image(name, attributes)
    test(name = name + "_test", size = "small", target_under_test = name, has = has, lacks = lacks)

def expect_failure(name, message, **attributes):
    """Tests that an image with these attributes fails in analysis."""
    _image(name, attributes)
    _failure_test(name = name + "_test", size = "small", target_under_test = name, message = message)

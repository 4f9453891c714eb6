"""The native_verify_test rule."""

load(":providers.bzl", "NativeImageInfo", "NativeImageSetInfo")
load(":tool.bzl", "JDK_TOOLCHAINS")
load(":workload.bzl", "workload_attrs", "workload_launcher")

visibility("//rules/...")

def _native_verify_test_impl(ctx):
    target = ctx.attr.image

    # The platforms of one image share their inputs. Nothing here takes a file of the compile.
    image = target[NativeImageInfo] if NativeImageInfo in target else target[NativeImageSetInfo].images[0]
    return [workload_launcher(ctx, "verify", image.inputs)]

native_verify_test = rule(
    implementation = _native_verify_test_impl,
    doc = "Runs an image's program on a JVM, and fails on each access that its executable would refuse. The test's `args` go to the application.",
    attrs = workload_attrs("target") | {
        "image": attr.label(doc = "The native_image, which is not compiled.", mandatory = True, providers = [[NativeImageInfo], [NativeImageSetInfo]]),
        "suppress": attr.string_list(doc = "Misses to leave out besides the image's, as `ID` or `ID:SUBJECT`."),
    },
    fragments = ["platform"],
    test = True,
    toolchains = JDK_TOOLCHAINS,
)

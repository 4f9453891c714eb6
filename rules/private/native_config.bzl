"""The native_config rule."""

load(":providers.bzl", "NativeConfigInfo")
load(":settings.bzl", "SETTING_ATTRS", "settings")

visibility("//rules/...")

def _native_config_impl(ctx):
    return [NativeConfigInfo(settings = settings(ctx))]

native_config = rule(
    implementation = _native_config_impl,
    doc = "Settings that many images share through their `config` attribute.",
    attrs = SETTING_ATTRS,
    provides = [NativeConfigInfo],
)

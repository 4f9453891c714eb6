"""The providers, for rules that build on ours."""

load(
    "//rules/private:providers.bzl",
    _NativeConfigInfo = "NativeConfigInfo",
    _NativeFrameworkInfo = "NativeFrameworkInfo",
    _NativeHintsInfo = "NativeHintsInfo",
    _NativeImageInfo = "NativeImageInfo",
    _NativeImageSetInfo = "NativeImageSetInfo",
)

NativeConfigInfo = _NativeConfigInfo
NativeFrameworkInfo = _NativeFrameworkInfo
NativeHintsInfo = _NativeHintsInfo
NativeImageInfo = _NativeImageInfo
NativeImageSetInfo = _NativeImageSetInfo

"""The providers, for rules that build on ours."""

load(
    "//rules/private:providers.bzl",
    _NativeConfigInfo = "NativeConfigInfo",
    _NativeHintsInfo = "NativeHintsInfo",
    _NativeImageInfo = "NativeImageInfo",
)

NativeConfigInfo = _NativeConfigInfo
NativeHintsInfo = _NativeHintsInfo
NativeImageInfo = _NativeImageInfo

"""The rules."""

load("//rules/private:micronaut.bzl", _micronaut_processors = "micronaut_processors")
load("//rules/private:native_config.bzl", _native_config = "native_config")
load("//rules/private:native_framework.bzl", _native_framework = "native_framework")
load("//rules/private:native_hints.bzl", _native_hints = "native_hints")
load("//rules/private:native_test.bzl", _native_test = "native_test")
load("//rules/private:native_trace.bzl", _native_trace = "native_trace")
load("//rules/private:native_verify_test.bzl", _native_verify_test = "native_verify_test")
load("//rules/private:platforms.bzl", _native_image = "native_image")
load("//rules/private/oci:native_oci_image.bzl", _native_oci_image = "native_oci_image")

micronaut_processors = _micronaut_processors
native_config = _native_config
native_framework = _native_framework
native_hints = _native_hints
native_image = _native_image
native_oci_image = _native_oci_image
native_test = _native_test
native_trace = _native_trace
native_verify_test = _native_verify_test

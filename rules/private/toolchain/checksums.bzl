"""SHA-256 of the official archives, by distribution, JDK version and platform.

The values come from these public records, and agree wherever two hold one:
GraalVM's Homebrew tap and Homebrew's casks (macOS), Scoop's Java bucket and
Chocolatey (Windows), the Arch User Repository and Docker's Gradle images
(Linux), rules_graalvm (21.0.2) and joschi/java-metadata. Mandrel's come from
the last alone.
"""

visibility("//rules/...")

CHECKSUMS = {
    "community": {
        "21.0.2": {
            "linux_amd64": "b048069aaa3a99b84f5b957b162cc181a32a4330cbc35402766363c5be76ae48",
            "linux_arm64": "a34be691ce68f0acf4655c7c6c63a9a49ed276a11859d7224fd94fc2f657cd7a",
            "macos_amd64": "7a8aa93fa45d1721908477abf4732a32637d420ffcb66ada9fb6456440b0d9e1",
            "macos_arm64": "515e3a93acc7e1938daba83eda4272e5495fd302d7cdd99ec7ebf408ed505ab7",
            "windows_amd64": "e17b7bead097bf372a5c75df17815b0a2f30b777a019d25eff7706b21421f7fa",
        },
        "25.0.1": {
            "macos_amd64": "a3d895b4cd1c783badbd277ec70409806bd4102fca0d2a60dbaeb0bab41aec30",
            "macos_arm64": "066339f24a8ab5c161548491a9400f7344e7761a1e46f8979e76c7ef11d5bc76",
        },
        "25.0.2": {
            "linux_amd64": "e0be791c8fda4d03b6b0a0cb824fef3149736170057b3a515252b44419606af0",
            "linux_arm64": "b4580d9f223d0a4b3a1757e58b18ff4c1db950e67e105fc5cb741457d2384a71",
            "macos_arm64": "50201fb8e8e653e7a253d955877a6b6ad634b42e60c84f45df7e1bb51361635f",
            "windows_amd64": "72edc27ce2dd3c156332144a339c97995745cae291205ed2f9b5cc26aa9cb422",
        },
    },
    "mandrel": {
        "25.0.2": {
            "linux_amd64": "93c43bc1848860b55b0c109d33dee04829bf4805ab87c886cfe3ea99f0fabc88",
            "linux_arm64": "cd35e69b328621cca07de110f5bd307e04e4614ddc4c3d00e35393adb28c39e8",
            "macos_arm64": "0b6d6c0ef85028b49080cba74c94090b73a281a01b1acf331990742ff8c6ea31",
        },
    },
    "oracle": {
        "21.0.2": {
            "linux_amd64": "ee6286773c659afeefdf2f989a133e7a631c60897f2263ac183794ee1d6438f4",
            "linux_arm64": "dfac8d0e7ff8a128e8e8283e1ed6e3540dc44e7a9084c956e8deb9f84a268338",
            "macos_amd64": "3e24632f27be74d039508ea2b0b7862ef8c40784f55785cf6b6e40b4b28d9d53",
            "macos_arm64": "b504f7c570836a9c6b1b92813c5123718636d0ff0f832321129a4fe3a7b9a0b3",
            "windows_amd64": "bc5027e506775813131509247424d4af839ad23224a7787b7770ae82eeb3b32d",
        },
        "25.0.1": {
            "macos_amd64": "a762ca1d9a163e32790b9286f3af4c16369729ff27999d8dbab60d7be16cff2f",
        },
        "25.0.2": {
            "linux_amd64": "af545b1bc12ecd24a5ba95e2370da2163e87c4cf13991a482d5b176bf4165c12",
            "linux_arm64": "e0e18106fa1d8628d8ba21f548865211d7c8608a3423f7b25cb2aa4eef9abf10",
            "macos_arm64": "48584aa5ae0f4df088d63da7bfdf415858ea3407385fb4f559bc4d7e1b300151",
        },
    },
}

name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  binary:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - shell: bash
        env:
          TARGET: ${{ matrix.target }}
          RUSTUP_TOOLCHAIN: "1.96"
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
          if [ "$RUNNER_OS" = Linux ]; then
            # The allocator is C, and Valgrind tells the linker which functions to keep together.
            sudo apt-get update && sudo apt-get install --yes musl-tools valgrind
            export TARGET_CC=musl-gcc
          fi
          tools/build-command.sh --target "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            target/${{ matrix.target }}/release/stowplan
            target/${{ matrix.target }}/release/stowplan.exe
          if-no-files-found: error
  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag is the version that the Action and the hook will ask for
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/download-artifact@v5
        with:
          path: target/binaries
      - run: ./dev pack
      - run: |
          for binary in target/binaries/*/stowplan*; do
            ./dev run tools/pack-release.sh "$binary" "$(basename "$(dirname "$binary")")" target/assets
          done
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/assets/* target/package/*.tgz
        env:
          GH_TOKEN: ${{ github.token }}

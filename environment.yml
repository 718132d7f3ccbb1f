# Every tool that `./dev` needs, but for Chromium. It installs them into the user's cache folder.
name: stowplan
channels:
  - conda-forge
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown=1.96
  - trunk=0.21.14
  - wasm-pack=0.14
  - binaryen=121
  - nodejs=22
  - shellcheck
  # These judge the generated code.
  - terraform=1.15
  - opentofu=1.11
  - terraform-provider-azurerm=4.74
  - terraform-provider-random=3.9
  - tflint
  - actionlint=1.7
  - zizmor=1.23
  - jq # The generated pipeline needs it.
  - bicep=0.29
  - dotnet=8 # Bicep 0.29 does not start on .NET 10
  # This judges the language server.
  - nvim=0.12

- id: stowplan
  name: stowplan
  description: Checks Azure Container Apps and jobs in definitions, Terraform, Bicep and ARM templates.
  entry: tools/pre-commit.sh
  language: script
  # A fault can lie between files, so the hook checks the paths in `args`, whichever files have changed.
  args: [.]
  pass_filenames: false
  files: \.(tf|tfvars|bicep|bicepparam|json|ya?ml)$|Dockerfile

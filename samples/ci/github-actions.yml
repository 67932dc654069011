# Copy to .github/workflows/check.yml in the student's repository, beside the bundle lab.zip.
name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Set the variable GRADELARK to the address or path of your course's wheel.
      - run: pip install "${GRADELARK:?}"
        env:
          GRADELARK: ${{ vars.GRADELARK }}
      - run: gradelark check lab.zip --format github

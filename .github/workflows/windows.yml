# This workflow has been checked with actionlint, but has never been run.
name: Windows build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build
        run: python scripts/dev.py build
      - name: Self-test both executables
        run: python scripts/dev.py check-build
      - uses: actions/upload-artifact@v4
        with:
          name: SkillProfiler-windows
          if-no-files-found: error
          path: |
            dist/SkillProfiler.exe
            dist/SkillProfiler-*-windows.zip

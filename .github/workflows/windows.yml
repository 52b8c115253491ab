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
  test:
    runs-on: windows-latest
    timeout-minutes: 45
    env:
      # Qt's offscreen platform does not look for Windows' fonts by itself.
      QT_QPA_FONTDIR: C:\Windows\Fonts
    steps:
      - name: Keep the fixtures' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Test
        run: python scripts/dev.py test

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

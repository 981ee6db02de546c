name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on the system it was built on and on newer ones, so this one is old.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install a virtual desktop
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb xdotool openbox
      - name: Build
        run: python packaging/launch.py bundle
      - name: Install, try and remove
        run: python packaging/launch.py smoke
      - uses: actions/upload-artifact@v4
        with:
          name: perceptron-lab-${{ runner.os }}
          path: dist/perceptron-lab-*
          if-no-files-found: error

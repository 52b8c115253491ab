#!/usr/bin/env bash
# Builds and tests the Windows version on Linux, through Wine. Run it as root.
#
#   scripts/wine.sh                 build, then check
#   scripts/wine.sh set-up          only prepare the work folder
#   scripts/wine.sh build           make the executables in dist/windows/
#   scripts/wine.sh check           self-test both, offline, in a fresh Wine prefix
#   scripts/wine.sh test [ARGS]     run pytest with the Windows Python
#   scripts/wine.sh run FILE [ARGS] run a Windows program from the work folder, on $DISPLAY
#
# Needs debootstrap and micromamba. The work folder, $WINE_WORK, takes about 5 GB and is used again.
set -euo pipefail

PROJECT=$(cd "$(dirname "$0")/.." && pwd)
WORK=${WINE_WORK:-$HOME/.cache/skillprofiler-wine}
OUT=$PROJECT/dist/windows
# Later versions need icuuc.dll, which Windows has and Wine lacks.
PYSIDE=6.9.3
PYTHON_PATH='Z:\python;Z:\python\Library\bin'

# Runs a command with $WORK as its root and no network. Its mounts and processes end with it.
inside() {
    SCREENS=${SCREENS:-} setpriv --pdeathsig KILL unshare --mount --net --pid --fork --kill-child bash -c '
        set -e
        mount -t proc proc "$0/proc"
        mount --rbind /dev "$0/dev"
        mount -t tmpfs tmpfs "$0/tmp"
        [ -z "$SCREENS" ] || mount --mkdir --bind "$SCREENS" "$0$SCREENS"
        exec chroot "$0" "$@"
    ' "$WORK" env -i HOME=/root PATH=/usr/bin LANG=C.UTF-8 WINEDEBUG=-all \
        WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b' "$@" </dev/null 2>&1 | cat
    # Python for Windows refuses Wine's handles for a terminal or a file, hence the pipe.
}

in_wine() {
    local prefix=$1
    shift
    inside WINEPREFIX="$prefix" timeout --foreground 1800 xvfb-run --server-args="-screen 0 1366x768x24" \
        sh -c '"$@"; status=$?; wineserver --wait; exit $status' sh "$@"
}

new_prefix() {
    rm -rf "${WORK:?}$1"
    in_wine "$1" wineboot --init
    # NumPy needs functions that Wine's C runtime lacks.
    cp "$WORK/python/ucrtbase.dll" "$WORK$1/drive_c/windows/system32/"
}

# Runs a step unless it has already succeeded.
once() {
    [ -e "$WORK/.done-$1" ] && return
    "$1"
    touch "$WORK/.done-$1"
}

install_wine() {
    # Debian 12's Wine is too old for Qt 6.
    debootstrap --variant=minbase \
        --include=wine,wine64,xvfb,xauth,fonts-dejavu-core,fonts-liberation trixie "$WORK"
}

install_python() {
    micromamba create --yes --quiet --root-prefix "$WORK/conda" --prefix "$WORK/python" \
        --platform win-64 --channel conda-forge python=3.11
    # Made for Linux, and would hide Lib.
    rm -rf "$WORK/python/lib"
    # The packages' records give the place of their licence texts as seen from outside.
    mkdir -p "$WORK$WORK" && ln -sfn /conda "$WORK$WORK/conda"
    new_prefix /build-prefix
}

install_packages() {
    python3 "$PROJECT/scripts/dev.py" uv export --quiet --frozen --no-hashes |
        sed -E "s/^(pyside6-essentials|shiboken6)==[^ ]+/\1==$PYSIDE/" >"$WORK/requirements.txt"
    python3 "$PROJECT/scripts/dev.py" uv pip sync --quiet --python-platform windows --python-version 3.11 \
        --only-binary :all: --link-mode copy --target "$WORK/python/Lib/site-packages" "$WORK/requirements.txt"
}

set_up() {
    mkdir -p "$WORK"
    once install_wine
    once install_python
    install_packages
}

copy_project() {
    rm -rf "${WORK:?}$1"
    mkdir "$WORK$1"
    (cd "$PROJECT" && cp -r main.py build.spec pyproject.toml README.md engine gui resources docs scripts tests "$WORK$1")
}

build() {
    set_up
    rm -rf "$OUT"
    mkdir -p "$OUT"
    copy_project /source
    in_wine /build-prefix env --chdir=/source WINEPATH="$PYTHON_PATH" PYTHONUTF8=1 \
        wine /python/python.exe -m PyInstaller --noconfirm build.spec
    cp -r "$WORK/source/dist/." "$OUT"
    ls -lh "$OUT"
}

check() {
    new_prefix /fresh-prefix
    in_wine /fresh-prefix env --chdir=/source WINEPATH="$PYTHON_PATH" wine /python/python.exe scripts/check_build.py
}

run_tests() {
    set_up
    [ -d "$WORK/test-prefix" ] || new_prefix /test-prefix
    copy_project /tested
    # Off screen, Qt for Windows has no fonts. Wine passes on a QT_ variable only under this prefix.
    in_wine /test-prefix env --chdir=/tested WINEPATH="$PYTHON_PATH" WINEQT_QPA_PLATFORM=windows \
        wine /python/python.exe -m pytest "$@"
}

run() {
    # The display is reached through its socket file, since there is no network inside.
    SCREENS=/tmp/.X11-unix inside DISPLAY="$DISPLAY" WINEPREFIX=/fresh-prefix wine "$@"
}

case "${1:-all}" in
    all) build; check ;;
    set-up) set_up ;;
    build) build ;;
    check) check ;;
    test) shift; run_tests "$@" ;;
    run) shift; run "$@" ;;
    *) sed -n '2,11s/^# \?//p' "$0"; exit 2 ;;
esac

#!/usr/bin/env bash
# Checks the layout of the C#, packs the library, and runs its tests from a project outside the checkout. Then it runs
# them again with Mono, which stands in for Unity.
set -euo pipefail
if ! command -v micromamba >/dev/null; then
  echo 'csharp: this needs micromamba, to install the .NET SDK from conda-forge, and it is not on the PATH' >&2
  exit 1
fi
./dev need mono-mcs mono-runtime
./dev build

root=$PWD
environment=$root/build-dotnet
[[ -f $environment/complete ]] || {
  rm -rf "$environment"
  micromamba create -q -y -p "$environment" -c conda-forge --override-channels 'dotnet-sdk=10'
  touch "$environment/complete"
}

work=$(mktemp -d)
trap 'rm -rf "$work" "$root"/stdlib/csharp/{bin,obj}' EXIT
export DOTNET_ROOT=$environment/lib/dotnet DOTNET_CLI_HOME=$work NUGET_PACKAGES=$work/installed
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 PATH=$DOTNET_ROOT:$PATH
# The only source of packages is a folder, so nothing is downloaded. No build server stays behind.
offline=(--source "$work/feed" --disable-build-servers)

mkdir "$work/feed" "$work/game"
SPELLVM_LIBRARY_PATH=$root/build/vm:$root/build/compiler dotnet pack stdlib/csharp "${offline[@]}" -o "$work/feed"
dotnet format stdlib/csharp --no-restore --verify-no-changes
dotnet format whitespace --folder tests/csharp --verify-no-changes
dotnet format whitespace --folder examples/csharp --verify-no-changes

cd "$work/game"
cp "$root"/tests/csharp/* "$root/examples/csharp/Fireball.cs" .
"$root/build/spellvm" bindings --csharp "$root/tests/bindings/every_type.host.json" -o GameHost.cs
dotnet build "${offline[@]}" -c Release -o out
dotnet out/Game.dll "$root"
dotnet out/Game.dll --layouts | cc -fsyntax-only -I"$root/vm/include" -I"$root/compiler/include" -xc -

export LD_LIBRARY_PATH=$root/build/vm:$root/build/compiler
mcs -warnaserror -unsafe -target:library "$root"/stdlib/csharp/*.cs -out:SpellVM.dll
mcs -warnaserror -r:SpellVM.dll ./*.cs -main:Runner -out:Game.exe
mono Game.exe "$root"
mcs -warnaserror -r:SpellVM.dll Fireball.cs
python3 "$root/tests/examples/expect_output.py" "$root/examples/csharp/Fireball.expected.txt" \
  mono Fireball.exe "$root/build/examples/fireball.pack"

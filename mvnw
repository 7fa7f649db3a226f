#!/bin/sh
# Runs an installed Maven 3.8 or later, or else downloads one from Apache's archive, once.
set -eu
cd "$(dirname "$0")"

if command -v mvn >/dev/null 2>&1 &&
  mvn --batch-mode --version 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])'; then
  exec mvn "$@"
fi

version=$(cat .mvn/maven-version)
home="$HOME/.m2/wrapper/apache-maven-$version"
if [ ! -x "$home/bin/mvn" ]; then
  url="https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz"
  echo "Downloading Maven $version" >&2
  mkdir -p "$HOME/.m2/wrapper"
  download=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  if command -v curl >/dev/null 2>&1; then
    curl --fail --silent --show-error --location --output "$download/maven.tar.gz" "$url"
  else
    wget --quiet --output-document "$download/maven.tar.gz" "$url"
  fi
  expected=$(cat .mvn/maven-sha512)
  found=$({ sha512sum || shasum -a 512; } <"$download/maven.tar.gz" 2>/dev/null | cut -d ' ' -f 1)
  if [ "$found" != "$expected" ]; then
    echo "The download from $url does not have the checksum in .mvn/maven-sha512" >&2
    exit 1
  fi
  tar -xzf "$download/maven.tar.gz" -C "$download"
  mv "$download/apache-maven-$version" "$home"
  rm -rf "$download"
fi
exec "$home/bin/mvn" "$@"

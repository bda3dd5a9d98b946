#!/usr/bin/env bash
# Installs a build both ways, outside the checkout, and uses each as someone who is not root.
# usage: package_test.sh BUILD_FOLDER
set -euo pipefail
build=$1
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; wait; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
as_user=(env)
[ "$(id -u)" != 0 ] || as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)

expect() {
  grep -q -- "$1" <<<"$2" || { echo "Expected $1 in: $2" >&2 && exit 1; }
}

use() {
  local prefix=$1 url
  local ordex=("${as_user[@]}" "$prefix/bin/ordex")
  expect "$prefix/bin/../lib/ordex/libstdc++" "$(ldd "$prefix/bin/ordex")"
  expect '^ordex [0-9]' "$("${ordex[@]}" --version)"
  install -d -m 777 home
  export ORDEX_ADMIN_KEY=admin-key-of-the-package-test
  : >log
  "${ordex[@]}" serve --config "$2" --data home/data --listen 127.0.0.1:0 >>log 2>&1 &
  server=$!
  until url=$(grep -o -m 1 'http://.*' log); do
    kill -0 "$server" || { cat log >&2 && exit 1; }
    sleep 0.1
  done
  export ORDEX_URL=$url
  printf '{"merchant_id":"a","order_id":"%s","created_at":"2026-01-01","items":[{"title":"%s"}]}\n' \
    1 'Iron teapot' 2 'Oak tray' | "${ordex[@]}" import -
  expect '{"orders":\[{"order_id":"1"}\],"total":1,' \
    "$("${ordex[@]}" search a -q teapot --fields order_id --json)"
  kill "$server"
  wait "$server"
  server=
  rm -rf home
}

cmake --install "$build" --prefix "$work/prefix" >/dev/null
use "$work/prefix" prefix/share/ordex/ordex.toml

cpack --config "$build/CPackConfig.cmake" -B package >/dev/null
expect 'librocksdb' "$(dpkg-deb --field package/*.deb Depends)"
dpkg-deb --extract package/*.deb root
use "$work/root/usr" root/etc/ordex/ordex.toml
for unit in ordex:serve ordex-node:node ordex-proxy:proxy; do
  expect "^ExecStart=ordex ${unit#*:} " "$(cat "root/usr/lib/systemd/system/${unit%:*}.service")"
done

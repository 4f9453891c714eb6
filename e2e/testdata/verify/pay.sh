#!/bin/sh
exec "$APP" "$1"

#!/usr/bin/env bats
# How text and Markdown word what the other formats hold.
load common
load compose

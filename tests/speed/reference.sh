#!/usr/bin/env bash
# Measures the reference run into results/latest. Start it on an idle machine, after `make peers`
# with Python 3.13, which PyBNesian needs.
set -u
cd "$(dirname "$0")/../.."
.venv/bin/python -c 'import pybnesian' || exit 2

# Some peers answer wrongly, which is a result and exits 1.
bench() { .venv/bin/pdagbench bench "$@" || [ $? = 1 ] || exit 2; }
algorithms() { printf -- '--algorithm=%s ' "$@"; }

bench --suite thesis
for suite in causal networks enumeration counting repair; do bench --suite $suite; done
bench --suite figures --algorithm closure-auto

# The larger graphs are left to the algorithms that do not wait out the timeout on many of them.
bench --suite scale --only '*n=1000' --only '*n=10000'
bench --suite scale --only '*n=100000' $(algorithms dt+h dtic wbl+do lbfs mpdag)
bench --suite scale $(algorithms auto dt+p wbl ts mcs cpdag)

# Each peer runs on graphs that it finishes.
bench --suite causal --algorithm peers --only '*n=10-*pdag' --only '*n=100-*pdag'
bench --suite causal --algorithm peers --only '*uniform/n=100-k=3-v_share=0.3-form=near-miss'
bench --suite causal $(algorithms andrey pyagrum pybnesian) --only '*n=1000-*'
bench --suite causal --algorithm pybnesian --only '*n=10000-k=3-v_share=0.3*'
bench --suite networks $(algorithms andrey pyagrum pybnesian)
bench --suite figures --algorithm pybnesian --only 'directed/*' --only '*k=3*' \
    --only '*/complete/*' --only '*/erdosrenyi/*' --only '*/path/*'
bench --suite enumeration $(algorithms enum-auto-arcs cliquepicking) \
    --only '*listable/model=clique-with*' --only '*listable/model=friendship*' \
    --only '*listable/model=matching*'
bench --suite counting --algorithm peers --only '*form=cpdag'
bench --suite repair --algorithm pybnesian-repair
bench --suite repair --algorithm peers --only '*n=20-*' --only '*n=50-*' --only '*n=200-*'

#!/usr/bin/env julia
# Dor and Tarsi's algorithm with a worklist, as a program for pdagbench. See docs/own-algorithm.md.
#
#     pdagbench bench --suite regress --algorithm examples/extender.jl --algorithm dt+p

struct Graph
    neighbours::Vector{Vector{Int}}  # all of them, sorted
    siblings::Vector{Vector{Int}}
    parents::Vector{Vector{Int}}
    out_degree::Vector{Int}
    edges::Vector{Tuple{Int,Int}}
end

function read_graph(n, arcs, edges)
    lists() = [Int[] for _ in 1:n]
    g = Graph(lists(), lists(), lists(), zeros(Int, n), [])
    for i in 1:arcs+edges
        u, v = parse.(Int, split(readline())) .+ 1  # the protocol counts from 0
        push!(g.neighbours[u], v)
        push!(g.neighbours[v], u)
        if i <= arcs
            push!(g.parents[v], u)
            g.out_degree[u] += 1
        else
            push!(g.siblings[u], v)
            push!(g.siblings[v], u)
            push!(g.edges, (u, v))
        end
    end
    foreach(sort!, g.neighbours)
    return g
end

function siblings_see_all(g, turn, v)
    for s in g.siblings[v]
        turn[s] == 0 || continue
        for u in g.neighbours[v]
            turn[u] > 0 || u == s || insorted(u, g.neighbours[s]) || return false
        end
    end
    return true
end

"For each edge (u, v), whether the extension has u -> v; or `nothing`. The graph stays as it is."
function extend(g)
    n, removed = length(g.neighbours), 0
    turn, out_degree, work, waiting = zeros(Int, n), copy(g.out_degree), collect(1:n), trues(n)
    while !isempty(work)
        v = popfirst!(work)
        waiting[v] = false
        out_degree[v] == 0 && siblings_see_all(g, turn, v) || continue
        turn[v] = removed += 1
        for u in g.parents[v]
            out_degree[u] -= 1
        end
        for u in g.neighbours[v]
            if turn[u] == 0 && !waiting[u]
                waiting[u] = true
                push!(work, u)
            end
        end
    end
    return removed == n ? [turn[v] < turn[u] for (u, v) in g.edges] : nothing
end

function answer(g, loops)
    forward = nothing
    seconds = @elapsed for _ in 1:loops
        forward = extend(g)
    end
    isnothing(forward) && return "answer $seconds 0"
    return "answer $seconds 1\n" * join(f ? '>' : '<' for f in forward)
end

function serve()
    say(text) = (println(text); flush(stdout))
    say("label DT in Julia\nready")
    graph = read_graph(0, 0, 0)
    while !eof(stdin)
        request, words... = split(readline())
        numbers = parse.(Int, words)
        if request == "graph"
            graph = read_graph(numbers...)
            GC.gc()  # or garbage would hide what the next call takes
            say("ready")
        else
            say(answer(graph, numbers[1]))
        end
    end
end

serve()

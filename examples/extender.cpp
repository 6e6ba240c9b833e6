// Dor and Tarsi's algorithm with a worklist, as a program for pdagbench. See docs/own-algorithm.md.
//
//     c++ -O2 -o extender examples/extender.cpp
//     pdagbench bench --suite regress --algorithm ./extender --algorithm dt+p

#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>
#include <string>
#include <utility>
#include <vector>
#ifdef __GLIBC__
#include <malloc.h>
#endif

struct Graph {
    std::vector<std::vector<int>> neighbours, siblings;  // `neighbours` holds all, sorted
    std::vector<std::vector<int>> parents;
    std::vector<int> out_degree;
    std::vector<std::pair<int, int>> edges;
};

struct Answer {
    bool extendable = false;
    std::string directions;  // for each edge (u, v): '>' for u -> v, '<' for v -> u
    long steps = 0;
};

Graph read_graph() {
    int n, arcs, edges;
    std::cin >> n >> arcs >> edges;
    Graph g;
    g.neighbours = g.siblings = g.parents = std::vector<std::vector<int>>(n);
    g.out_degree.resize(n);
    for (int i = 0, u, v; i < arcs + edges && std::cin >> u >> v; i++) {
        g.neighbours[u].push_back(v);
        g.neighbours[v].push_back(u);
        if (i < arcs) {
            g.parents[v].push_back(u);
            g.out_degree[u]++;
        } else {
            g.siblings[u].push_back(v);
            g.siblings[v].push_back(u);
            g.edges.emplace_back(u, v);
        }
    }
    for (auto& list : g.neighbours) std::sort(list.begin(), list.end());
    return g;
}

// Removes potential sinks until none is left. The graph stays as it is, for the next call.
Answer extend(const Graph& g) {
    Answer answer;
    int removed = 0, n = g.neighbours.size();
    std::vector<int> turn(n, 0), out_degree = g.out_degree, work(n);
    std::vector<char> waiting(n, true);
    std::iota(work.begin(), work.end(), 0);
    auto is_potential_sink = [&](int v) {
        if (out_degree[v] > 0) return false;
        for (int s : g.siblings[v]) {
            if (turn[s]) continue;
            for (int u : g.neighbours[v]) {
                if (turn[u] || u == s) continue;
                answer.steps++;
                if (!std::binary_search(g.neighbours[s].begin(), g.neighbours[s].end(), u))
                    return false;
            }
        }
        return true;
    };
    for (size_t next = 0; next < work.size(); next++) {
        int v = work[next];
        waiting[v] = false;
        answer.steps++;
        if (!is_potential_sink(v)) continue;
        turn[v] = ++removed;
        for (int u : g.parents[v]) out_degree[u]--;
        for (int u : g.neighbours[v]) {
            if (turn[u] || waiting[u]) continue;
            waiting[u] = true;
            work.push_back(u);
        }
    }
    answer.extendable = removed == n;
    for (auto [u, v] : g.edges) answer.directions += turn[v] < turn[u] ? '>' : '<';
    return answer;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cout << "label DT in C++\nready" << std::endl;  // std::endl flushes
    Graph graph;
    for (std::string request; std::cin >> request;) {
        if (request == "graph") {
            graph = read_graph();
#ifdef __GLIBC__
            malloc_trim(0);  // or freed memory would hide what the next call takes
#endif
            std::cout << "ready" << std::endl;
            continue;
        }
        long loops, limit;
        std::cin >> loops >> limit;
        Answer answer;
        auto begin = std::chrono::steady_clock::now();
        for (long i = 0; i < loops; i++) answer = extend(graph);
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - begin;
        std::cout << "answer " << seconds.count() << ' ' << answer.extendable << ' ' << answer.steps;
        if (answer.extendable) std::cout << '\n' << answer.directions;
        std::cout << std::endl;
    }
}

#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/core/function_ref.hpp"

namespace borough {

// The parallel-for that the sim is handed. This one uses the calling thread alone.
class Executor {
public:
    virtual ~Executor() = default;

    // Calls job(0) to job(count - 1), in any order and on any threads, and returns when all are done.
    virtual void run(uint32_t count, FunctionRef<void(uint32_t)> job) const {
        for (uint32_t i = 0; i < count; ++i) job(i);
    }
};

// Rows begin to end. Chunks depend on the number of rows only, never on the number of threads.
struct Chunk {
    uint32_t index;
    uint32_t begin;
    uint32_t end;
};

inline constexpr uint32_t chunk_rows = 1024;

constexpr uint32_t chunk_count(uint32_t rows, uint32_t size = chunk_rows) { return (rows + size - 1) / size; }

inline void for_chunks(const Executor& executor, uint32_t rows, FunctionRef<void(Chunk)> work,
                       uint32_t size = chunk_rows) {
    executor.run(chunk_count(rows, size), [&](uint32_t i) { work({i, i * size, std::min(rows, (i + 1) * size)}); });
}

// What a parallel pass wants done to rows that are not its own: collected by chunk, then applied in chunk order.
template <class T>
class Effects {
public:
    void reset(uint32_t chunks) {
        if (lists_.size() < chunks) lists_.resize(chunks);
        for (List& list : lists_) {
            list.items.clear();
            list.items.reserve(usual_most);
        }
    }
    std::vector<T>& of(Chunk chunk) { return lists_[chunk.index].items; }

    template <class F>
    void for_each(F apply) const {
        for (const List& list : lists_) {
            for (const T& item : list.items) apply(item);
        }
    }

private:
    // Room from the start, so that a rare effect does not allocate in a steady tick.
    static constexpr size_t usual_most = 64;

    // A cache line each, as different threads append to them.
    struct alignas(64) List {
        std::vector<T> items;
    };
    std::vector<List> lists_;
};

}  // namespace borough

#include "tlm/engine/work_shares.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace weft::test {
namespace {

std::vector<size_t> items_taken_by(WorkShares& shares, size_t thread) {
  std::vector<size_t> items;
  shares.take_all(thread, [&items](size_t item) { items.push_back(item); });
  return items;
}

TEST(WorkShares, AThreadDoesItsOwnRangeAndThenStealsFromTheFarEnds) {
  WorkShares shares(7, 3);
  EXPECT_EQ(items_taken_by(shares, 1), (std::vector<size_t>{2, 3, 6, 5, 4, 1, 0}));
  EXPECT_TRUE(items_taken_by(shares, 0).empty());
}

TEST(WorkShares, ThreadsThatRunAtOnceDoEachItemOnce) {
  constexpr size_t kThreads = 3;
  for (const size_t items : {0, 1, 2, 1000}) {
    WorkShares shares(items, kThreads);
    std::vector<std::atomic<int>> times(items);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (size_t thread = 0; thread < kThreads; ++thread)
      threads.emplace_back([&, thread] { shares.take_all(thread, [&times](size_t item) { ++times[item]; }); });
    threads.clear();
    for (const std::atomic<int>& each : times) EXPECT_EQ(each, 1);
  }
}

}  // namespace
}  // namespace weft::test

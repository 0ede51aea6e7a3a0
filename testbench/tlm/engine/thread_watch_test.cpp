#include "tlm/engine/thread_watch.hpp"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

using std::chrono::milliseconds;

ThreadWatch::Clock::time_point at(int time) { return ThreadWatch::Clock::time_point(milliseconds(time)); }

TEST(ThreadWatch, KeepsThreadsThatAreNoSlowerThanOne) {
  ThreadWatch watch;
  watch.note_meeting(at(0), at(10), milliseconds(10));
  EXPECT_TRUE(watch.allows_threads(at(10)));
}

TEST(ThreadWatch, PausesThemTwiceAsLongEachTimeThatTheyLoseTime) {
  ThreadWatch watch;
  watch.note_meeting(at(0), at(5), milliseconds(1));
  EXPECT_FALSE(watch.allows_threads(at(8)));
  EXPECT_TRUE(watch.allows_threads(at(9)));
  watch.note_meeting(at(10), at(15), milliseconds(1));
  EXPECT_FALSE(watch.allows_threads(at(22)));
  EXPECT_TRUE(watch.allows_threads(at(23)));
}

}  // namespace
}  // namespace weft::test

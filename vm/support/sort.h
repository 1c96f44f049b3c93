// Sorting, for lists that are mostly short or seldom sorted.
#pragma once

#include <algorithm>
#include <functional>

namespace spellvm {

// Each use of std::sort adds a kilobyte of code to the runtime, and a heap sort a third of that.
template <class Iterator, class Less = std::less<>>
void sort_compactly(Iterator first, Iterator last, Less is_less = {}) {
  std::make_heap(first, last, is_less);
  std::sort_heap(first, last, is_less);
}

}  // namespace spellvm

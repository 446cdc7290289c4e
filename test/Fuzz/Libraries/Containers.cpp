// libstdc++'s selection, heaps and deque.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include <algorithm>
#include <deque>

void compute(uint32_t *Out, const uint32_t *In) {
  static const uint32_t Salts[] = {3, 5, 7, 11};
  std::deque<uint32_t> Queue(std::begin(Salts), std::end(Salts));
  for (int I = 0; I < Words - 4; ++I)
    if (In[I] % 2)
      Queue.push_back(In[I]);
    else
      Queue.push_front(In[I]);
  auto Middle = Queue.begin() + In[0] % Words;
  std::nth_element(Queue.begin(), Middle, Queue.end());
  std::make_heap(Queue.begin(), Middle);
  std::copy(Queue.begin(), Queue.end(), Out);
}

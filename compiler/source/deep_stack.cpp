#include "compiler/source/deep_stack.h"

#include <cstddef>
#include <exception>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace spellvm::compiler {
namespace {

// Only the pages that are used take memory. The deepest file needs about a tenth of this in a build with sanitizers.
constexpr size_t kDeepStackBytes = size_t{32} << 20U;

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure = nullptr;

  void run() {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  }
};

#ifdef _WIN32
DWORD WINAPI run_job(void* job) {
  static_cast<Job*>(job)->run();
  return 0;
}

bool run_on_new_thread(Job& job) {
  HANDLE thread = CreateThread(nullptr, kDeepStackBytes, run_job, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) return false;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return true;
}
#else
void* run_job(void* job) {
  static_cast<Job*>(job)->run();
  return nullptr;
}

// std::thread cannot choose the size of its stack.
bool run_on_new_thread(Job& job) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_t thread;
  const bool started = pthread_attr_setstacksize(&attributes, kDeepStackBytes) == 0 &&
                       pthread_create(&thread, &attributes, run_job, &job) == 0;
  pthread_attr_destroy(&attributes);
  if (started) pthread_join(thread, nullptr);
  return started;
}
#endif

}  // namespace

// On a platform without threads, the caller's stack has to do.
void run_with_stack_for(bool is_deep, const std::function<void()>& work) {
  Job job{work};
  if (!is_deep || !run_on_new_thread(job)) return work();
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace spellvm::compiler

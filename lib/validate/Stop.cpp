#include "validate/Stop.h"

#include <array>
#include <csignal>
#include <system_error>

namespace pwadvise::validate {
namespace {

volatile std::sig_atomic_t heldSignal = 0;

class SignalHold {
public:
  SignalHold() {
    struct sigaction hold = {};
    hold.sa_handler = [](int signal) { heldSignal = signal; };
    hold.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < signals.size(); i++) {
      sigaction(signals[i], nullptr, &previous[i]);
      // Under nohup, a hang-up must stay ignored.
      if (previous[i].sa_handler != SIG_IGN) sigaction(signals[i], &hold, nullptr);
    }
  }

  ~SignalHold() {
    for (std::size_t i = 0; i < signals.size(); i++) sigaction(signals[i], &previous[i], nullptr);
    const int signal = heldSignal;
    heldSignal = 0;
    if (signal != 0) std::raise(signal);
  }

private:
  static constexpr std::array signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
  std::array<struct sigaction, signals.size()> previous = {};
};

} // namespace

Outcome guarded(llvm::function_ref<Outcome()> work) {
  const SignalHold hold;
  try {
    return work();
  } catch (const Stop &stop) {
    return {.verdict = stop.verdict, .summary = stop.summary, .log = stop.log};
  } catch (const std::system_error &error) {
    return {.verdict = Verdict::NotRun, .summary = error.what()};
  }
}

Outcome caught(llvm::function_ref<Outcome()> part) {
  try {
    return part();
  } catch (const Stop &stop) {
    if (interrupted()) throw;
    return {.verdict = stop.verdict, .summary = stop.summary, .log = stop.log};
  }
}

bool interrupted() { return heldSignal != 0; }

void throwIfInterrupted() {
  if (interrupted()) throw Stop{Verdict::NotRun, "interrupted"};
}

} // namespace pwadvise::validate

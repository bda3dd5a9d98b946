#pragma once

#include <set>

#include "tests/support/process.h"
#include "tests/support/test_server.h"

namespace ordex {

// Starts the real binary as a client of that server.
[[nodiscard]] std::unique_ptr<Process> StartCommand(const Address& server,
                                                    std::vector<std::string> arguments);
// Its output. It must end with `exit_code`.
std::string RunCommand(const Address& server, std::vector<std::string> arguments, int exit_code);

// With the members of each object sorted.
[[nodiscard]] std::string Canonical(std::string_view json);

class CommandTest : public ServerTest {
 protected:
  std::string Run(std::vector<std::string> arguments, int exit_code = 0) {
    return RunCommand(server_.address(), std::move(arguments), exit_code);
  }
  // Each as Canonical() has it.
  std::multiset<std::string> OrdersIn(const std::string& index = "orders");

  TempFolder folder_;
};

}  // namespace ordex

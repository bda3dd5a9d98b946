#include "cli/settings.h"

#include <absl/strings/str_replace.h>

#include <deque>
#include <ranges>

#include "base/text.h"
#include "tests/support/command_test.h"
#include "tests/support/relay.h"

namespace ordex {
namespace {

using testing::HasSubstr;

class SettingsTest : public testing::Test {
 protected:
  std::string ProblemWith(std::string_view text) {
    return std::string(MessageOf(ReadSettingsFile(folder_.Write("ordex.toml", text), settings_)));
  }

  TempFolder folder_;
  ServerSettings settings_;
};

TEST_F(SettingsTest, TheManualHasEverySettingAndEachDefaultCanBeReadBack) {
  const std::string printed = RunCommand({}, {"config"}, 0);
  EXPECT_EQ(printed, ReadFile(ORDEX_DOCS "/ordex.toml").value_or(""));
  settings_.listen.clear();
  settings_.storage.flush_bytes = 0;
  settings_.monitor.verify_every_millis = 0;
  EXPECT_EQ(ProblemWith(absl::StrReplaceAll(printed, {{"\n# ", "\n# "}, {"\n#", "\n"}})), "");
  EXPECT_EQ(settings_.listen, "127.0.0.1:9200");
  EXPECT_EQ(settings_.storage.flush_bytes, NodeOptions().flush_bytes);
  EXPECT_EQ(settings_.monitor.verify_every_millis, 24 * 3'600'000);
}

TEST_F(SettingsTest, AMistakeIsRefusedWithItsLineAndItsCause) {
  EXPECT_THAT(ProblemWith("\nlisen = 'x'"), HasSubstr("line 2: lisen: there is no such setting"));
  EXPECT_THAT(ProblemWith("[log]\nwebhook = 'x'"), HasSubstr("there is alerts.webhook"));
  EXPECT_THAT(ProblemWith("[nothing]"), HasSubstr("nothing: there is no such setting"));
  EXPECT_THAT(ProblemWith("log.format = 'xml'"), HasSubstr("one of: text json"));
  EXPECT_THAT(ProblemWith("log.slow_query = 5"), HasSubstr("a time in quotes"));
  EXPECT_THAT(ProblemWith("data = '~/orders'"), HasSubstr("write the whole path"));
  EXPECT_THAT(ProblemWith("storage.flush_mb = 0"), HasSubstr("from 1 to 256"));
  EXPECT_THAT(ProblemWith("cluster.etcd = 'http://a'"), HasSubstr("a list"));
  EXPECT_THAT(ProblemWith("data = 'a'\ndata = 'b'"), HasSubstr("line 2"));
}

TEST_F(SettingsTest, AFileSavedOnWindowsIsReadAndAFlagOutranksIt) {
  const Address address = FreeAddress();
  const std::string file = folder_.Write(
      "ordex.toml", fmt::format("\xEF\xBB\xBF"
                                "data = '{}'\r\nlisten = '{}'\r\n[log]\r\nformat = 'json'\r\n",
                                folder_ / "unused", address.ToString()));
  const Process server({ORDEX_BINARY, "serve", "--data", folder_ / "data", "--config", file});
  ASSERT_TRUE(Eventually([&] { return Api(address).Get("/healthz").status() == 200; }))
      << server.output();
  EXPECT_THAT(server.output(), testing::StartsWith(R"({"time":")"));
  EXPECT_THAT(ListFolder(folder_ / ""), testing::UnorderedElementsAre("ordex.toml", "data"));
}

TEST_F(SettingsTest, EveryCommandsHelpHasAnExampleOfIt) {
  int count = 0;
  for (std::deque<std::vector<std::string>> paths = {{}}; !paths.empty(); paths.pop_front()) {
    std::vector<std::string> path = paths.front();
    const std::string name = fmt::format("{}", fmt::join(path | std::views::take(2), " "));
    path.emplace_back("--help");
    const std::string help = RunCommand({}, path, 0);
    const size_t examples = help.find("Examples:");
    ASSERT_NE(examples, std::string::npos) << help;
    EXPECT_THAT(help.substr(examples), HasSubstr("ordex " + name));
    const size_t list = std::min(help.find("Subcommands:"), examples);
    for (const std::string_view line :
         Split(std::string_view(help).substr(list, examples - list), '\n')) {
      if (!line.starts_with("  ") || line[2] == ' ') continue;
      path.back() = line.substr(2, line.find(' ', 2) - 2);
      paths.push_back(path);
    }
    ++count;
  }
  EXPECT_GT(count, 40);
}

}  // namespace
}  // namespace ordex

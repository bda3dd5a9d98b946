#include "tests/support/process.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using ClientsTest = ServerTest;

TEST_F(ClientsTest, TheOfficialNodeClientsRunTheirHelpers) {
  Process node({"node", "--test", "--test-reporter=tap", ORDEX_TESTS "/clients/helpers.test.js"},
               {"ORDEX_URL=http://" + server_.address().ToString(),
                fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey)});
  EXPECT_EQ(node.Wait(), 0) << node.output();
  EXPECT_THAT(node.output(), testing::HasSubstr("# pass 12\n"));
}

}  // namespace
}  // namespace ordex

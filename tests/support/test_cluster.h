#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/api.h"
#include "tests/support/process.h"
#include "tests/support/relay.h"

namespace ordex {

inline constexpr const char* kTestSecret = "cluster-secret-of-the-tests";

// Real processes: etcd, nodes and proxies. Each reaches etcd through a relay of its own, and each
// node is reached through one, so that any link can be cut.
class TestCluster {
 public:
  struct Member {
    std::string name;  // The address at which it is called.
    Address address;
    std::string data;
    std::vector<std::string> command;
    std::vector<std::string> environment;
    std::unique_ptr<Relay> to_etcd;
    std::unique_ptr<Relay> front;  // Only for a node.
    std::unique_ptr<Process> process;
    std::string earlier_output;

    void Start();
    void Kill();
  };

  // Starts nothing yet.
  TestCluster();
  // Prints the logs if the test has failed.
  ~TestCluster();

  Member& etcd() { return members_.front(); }
  // These start it too. `flags` come after the usual ones.
  Member& AddNode(const std::string& cluster, const std::string& zone,
                  const std::vector<std::string>& flags = {});
  Member& AddProxy(const std::vector<std::string>& flags = {});
  // Makes the members added from now on call etcd with this scheme.
  void SetEtcdScheme(std::string scheme) { etcd_scheme_ = std::move(scheme); }

  Member& Named(const std::string& name);
  // Through the proxy that was added last.
  Answer Call(std::string method, std::string target, std::string body = {});
  Answer Status() { return Call("GET", "/v1/admin/status"); }

  // Waits until `node_count` nodes are up, defines the cluster, and waits until all is green.
  void AddCluster(size_t node_count, const std::string& definition);
  // Waits until all is green, and every copy and primary is where it should be.
  void AwaitSettled();
  void ExpectEqualDigests();

 private:
  Member& Add(const std::string& kind, const Address& listen,
              const std::vector<std::string>& flags);

  TempFolder folder_;
  std::deque<Member> members_;
  std::string etcd_scheme_ = "http";
  Address proxy_;
};

}  // namespace ordex

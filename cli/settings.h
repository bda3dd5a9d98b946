#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "node/node_options.h"
#include "proxy/monitor/monitor_options.h"

namespace ordex {

// For serve, node and proxy: from the config file, and then from the flags.
struct ServerSettings {
  std::string data;
  std::string listen = "127.0.0.1:9200";
  std::string tls_cert;
  std::string tls_key;
  std::string log_format = "text";
  std::string log_level = "info";

  std::vector<std::string> etcd;
  std::string etcd_ca;
  std::string etcd_cert;
  std::string etcd_key;
  std::string node_ca;
  std::string zone;

  std::string node_listen;
  std::string cluster;
  std::string advertise;
  int64_t rebuild_after_millis = 30'000;

  NodeOptions storage;
  MonitorOptions monitor;
};

// Leaves alone what the TOML file does not mention. An error names its line and key.
[[nodiscard]] absl::Status ReadSettingsFile(const std::string& path, ServerSettings& settings);

// A config file that explains every setting, and has each default as a comment.
[[nodiscard]] std::string DefaultSettingsFile();

}  // namespace ordex

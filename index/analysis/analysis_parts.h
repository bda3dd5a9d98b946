#pragma once

#include "index/analysis/analyzer.h"

// The tokenizers and token filters that analyzers are made of, by Elasticsearch's names.
namespace ordex {

// The settings of one analyzer, tokenizer or filter: those under analysis.KIND.NAME.
class PartSettings {
 public:
  PartSettings(const Json& settings, std::string_view kind, std::string_view name);

  [[nodiscard]] bool is_defined() const;
  // Its "type", or else its name, which is then that of a built-in one.
  [[nodiscard]] std::string_view type() const;
  const Json& operator[](std::string_view option) const {
    return settings_[prefix_ + std::string(option)];
  }
  // Refuses any other option.
  [[nodiscard]] absl::Status Expect(std::initializer_list<std::string_view> options) const;

 private:
  const Json& settings_;
  std::string_view name_;
  std::string prefix_;
};

[[nodiscard]] absl::StatusOr<Tokenizer> MakeTokenizer(const PartSettings& settings);
[[nodiscard]] absl::StatusOr<TokenFilter> MakeFilter(const PartSettings& settings);
// `words` is a list, _english_ or _none_; a JSON null means English.
[[nodiscard]] absl::StatusOr<TokenFilter> MakeStopFilter(const Json& words);

void LowerCase(std::string& text);

}  // namespace ordex

#include "cli/order_outlet.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/api_client.h"

namespace ordex {

absl::StatusOr<std::unique_ptr<OrderOutlet>> OrderOutlet::Open(const TableFlags& flags,
                                                               const std::string& index,
                                                               std::string_view mode) {
  std::unique_ptr<OrderOutlet> outlet(new OrderOutlet());
  if (!flags.rejects.empty()) {
    // Naming an input here by mistake must not cost it.
    if (const auto old = File::Open(flags.rejects); old.ok()) {
      if (const auto text = old->Map();
          text.ok() && !(*text)->empty() && !(*text)->starts_with(R"({"file":)"))
        return BadArgument("--rejects would replace {}, which is not a file of rejects",
                           flags.rejects);
    }
    outlet->rejects_path_ = flags.rejects;
    ASSIGN_OR_RETURN(outlet->rejects_, File::Create(flags.rejects));
  }
  outlet->index_ = index;
  if (flags.dry_run) return outlet;
  ASSIGN_OR_RETURN(outlet->server_, ClientFromEnvironment());
  ASSIGN_OR_RETURN(std::string target, ImportTarget(*outlet->server_, index, mode));
  // An empty request shows a wrong key or address before the files are read.
  RETURN_IF_ERROR(outlet->server_->Insist("POST", target).status());
  outlet->sender_.emplace(
      *outlet->server_, std::move(target),
      [self = outlet.get(), is_load = mode == "load"](uint64_t origin, int status,
                                                      std::string_view cause) {
        if (is_load && status == 409) {
          constexpr size_t kMostNamed = 20;
          if (++self->kept_count_ <= kMostNamed)
            self->Note(fmt::format("{}: line {}: {}", self->files_[Origin{origin}.file()],
                                   Origin{origin}.line(), cause));
        } else {
          self->Reject({origin}, cause);
        }
      });
  return outlet;
}

size_t OrderOutlet::AddFile(const std::string& name) {
  files_.push_back(Printable(name));
  return files_.size() - 1;
}

absl::Status OrderOutlet::AddOrder(std::string_view json, Origin origin) {
  constexpr size_t kShown = 5;
  if (sender_) return sender_->Add(json, origin.bits);
  const std::pair place(origin.bits, other_count_++);
  if (first_orders_.size() < kShown || place < first_orders_.rbegin()->first)
    first_orders_.emplace(place, json);
  if (first_orders_.size() > kShown) first_orders_.erase(std::prev(first_orders_.end()));
  return absl::OkStatus();
}

void OrderOutlet::Reject(Origin origin, std::string_view cause) {
  ++rejected_count_;
  std::string text = Printable(cause);
  // The server knows nothing of the flags.
  if (sender_ && (cause.starts_with("amount: ") || cause.starts_with("items.price: ")) &&
      !cause.contains("--money"))
    text += "; see --money major";
  if (cause.contains("_at: ") && cause.contains("is not a date") && !cause.contains("--date"))
    text += "; see --date-format and --tz";
  if (!rejects_)
    return Note(fmt::format("{}: line {}: {}", files_[origin.file()], origin.line(), text));
  std::string line;
  JsonWriter out(line);
  out.BeginObject()
      .Key("file")
      .String(files_[origin.file()])
      .Key("line")
      .Integer(static_cast<int64_t>(origin.line()));
  out.Key("cause").String(text).EndObject();
  rejects_failure_.Update(rejects_->Append(line += '\n'));
}

void OrderOutlet::Note(std::string_view remark) {
  progress_.Erase();
  fmt::print(stderr, "{}\n", Printable(remark));
}

void OrderOutlet::ShowProgress(const std::string& step, double share) {
  progress_.SetPhase(Printable(step));
  progress_.Draw(share, stored_count(), "orders");
}

void OrderOutlet::PrintSummary(bool is_complete, bool json) const {
  std::vector<std::string> orders;
  orders.reserve(first_orders_.size());
  for (const auto& [origin, order] : first_orders_) orders.push_back(order);
  if (json) {
    fmt::print(
        R"({{"stored":{},"rejected":{},"kept":{},"complete":{}{}}})"
        "\n",
        stored_count(), rejected_count_, kept_count_, is_complete,
        sender_ ? "" : fmt::format(R"(,"dry_run":true,"first":[{}])", fmt::join(orders, ",")));
    return;
  }
  for (const std::string& order : orders) fmt::print("{}\n", Printable(order));
  fmt::print(
      "{}; rejected {}{}.\n",
      sender_ ? fmt::format("Stored {} orders in {:.1f} s", stored_count(), progress_.seconds())
              : fmt::format("Would store {} orders", stored_count()),
      rejected_count_, rejects_ && rejected_count_ > 0 ? ", listed in " + rejects_path_ : "");
  if (kept_count_ > 0)
    fmt::print("Left {} as they are, since they were deleted, or changed during the load.\n",
               kept_count_);
}

absl::Status OrderOutlet::Flush() {
  if (!sender_) return absl::OkStatus();
  RETURN_IF_ERROR(sender_->Finish());
  ASSIGN_OR_RETURN(std::string target, ImportTarget(*server_, index_, "put"));
  LineSender sender(
      *server_, std::move(target),
      [this](uint64_t origin, int, std::string_view cause) { Reject({origin}, cause); });
  for (const auto& [json, origin] : std::exchange(revived_, {}))
    RETURN_IF_ERROR(sender.Add(json, origin.bits));
  RETURN_IF_ERROR(sender.Finish());
  other_count_ += sender.accepted_count();
  return absl::OkStatus();
}

absl::Status OrderOutlet::Close(absl::Status outcome, bool json) {
  if (outcome.ok() || FaultOf(outcome) != Fault::kUnavailable) outcome.Update(Flush());
  outcome.Update(rejects_failure_);
  progress_.Erase();
  PrintSummary(outcome.ok(), json);
  if (!outcome.ok() || rejected_count_ == 0) return outcome;
  return BadArgument(
      "some rows were rejected, and an order lacks any of its lines that were. Running it again "
      "stores no order twice.");
}

}  // namespace ordex

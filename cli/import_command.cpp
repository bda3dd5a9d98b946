#include "cli/order_outlet.h"
#include "index/schema/definition.h"
#include "migration/file_import.h"

namespace ordex {

absl::Status RunImport(const ImportFlags& flags, bool json) {
  if (!flags.from.empty()) return RunLiveImport(flags, json);
  if (flags.files.empty())
    return BadArgument("name the files to import, or a running cluster with --from");
  FileImport import{.paths = flags.files,
                    .maps = flags.renames,
                    .merchant = flags.merchant,
                    .has_standard_fields = flags.index.empty() || flags.index == kOrdersIndex,
                    .limits = LimitsOf(flags.tables)};
  RETURN_IF_ERROR(import.spelling.SetAll(flags.tables.spelling));
  ASSIGN_OR_RETURN(const auto outlet, OrderOutlet::Open(flags.tables, flags.index, "put"));
  return outlet->Close(ImportFiles(import, *outlet), json);
}

}  // namespace ordex

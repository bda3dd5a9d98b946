#include "migration/kafka/protobuf_messages.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/util/json_util.h>

#include <absl/strings/escaping.h>

#include "base/json_writer.h"
#include "base/text.h"

// Protobuf's own JSON puts 64-bit integers in quotes, and an amount would be stored so.
namespace ordex {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

void WriteMessage(const pb::Message& message, bool with_zeros, bool is_row, JsonWriter& out);

// `at` is the place in a repeated field, or -1.
void WriteValue(const pb::Message& message, const Field* field, int at, bool with_zeros,
                JsonWriter& out) {
  const pb::Reflection& of = *message.GetReflection();
  const auto get = [&](auto one, auto many) -> decltype(auto) {
    return at < 0 ? (of.*one)(message, field) : (of.*many)(message, field, at);
  };
  using R = pb::Reflection;
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32: out.Integer(get(&R::GetInt32, &R::GetRepeatedInt32)); break;
    case Field::CPPTYPE_INT64: out.Integer(get(&R::GetInt64, &R::GetRepeatedInt64)); break;
    case Field::CPPTYPE_UINT32: out.Integer(get(&R::GetUInt32, &R::GetRepeatedUInt32)); break;
    case Field::CPPTYPE_UINT64:
      out.Raw(std::to_string(get(&R::GetUInt64, &R::GetRepeatedUInt64)));
      break;
    case Field::CPPTYPE_DOUBLE: out.Double(get(&R::GetDouble, &R::GetRepeatedDouble)); break;
    case Field::CPPTYPE_FLOAT:
      out.Raw(fmt::format("{}", get(&R::GetFloat, &R::GetRepeatedFloat)));
      break;
    case Field::CPPTYPE_BOOL: out.Boolean(get(&R::GetBool, &R::GetRepeatedBool)); break;
    case Field::CPPTYPE_ENUM: out.String(get(&R::GetEnum, &R::GetRepeatedEnum)->name()); break;
    case Field::CPPTYPE_STRING: {
      const std::string text = get(&R::GetString, &R::GetRepeatedString);
      out.String(field->type() == Field::TYPE_BYTES ? absl::Base64Escape(text) : text);
      break;
    }
    case Field::CPPTYPE_MESSAGE:
      WriteMessage(
          at < 0 ? of.GetMessage(message, field) : of.GetRepeatedMessage(message, field, at),
          with_zeros, field->name() == "after", out);
  }
}

void WriteField(const pb::Message& message, const Field* field, bool with_zeros, JsonWriter& out) {
  if (!field->is_repeated()) return WriteValue(message, field, -1, with_zeros, out);
  const pb::Reflection& of = *message.GetReflection();
  field->is_map() ? out.BeginObject() : out.BeginArray();
  for (int at = 0; at < of.FieldSize(message, field); ++at) {
    if (!field->is_map()) {
      WriteValue(message, field, at, true, out);  // An array is set as a whole.
      continue;
    }
    const pb::Message& entry = of.GetRepeatedMessage(message, field, at);
    const Field* key = field->message_type()->map_key();
    std::string name;
    JsonWriter plain(name);
    WriteValue(entry, key, -1, true, plain);
    out.Key(key->type() == Field::TYPE_STRING ? entry.GetReflection()->GetString(entry, key)
                                              : name);
    WriteValue(entry, field->message_type()->map_value(), -1, with_zeros, out);
  }
  field->is_map() ? out.EndObject() : out.EndArray();
}

void WriteMessage(const pb::Message& message, bool with_zeros, bool is_row, JsonWriter& out) {
  const pb::Descriptor& type = *message.GetDescriptor();
  const pb::Reflection& of = *message.GetReflection();
  if (type.file()->name() == "google/protobuf/wrappers.proto")
    return WriteValue(message, type.field(0), -1, true, out);
  if (type.file()->package() == "google.protobuf") {
    std::string json;
    out.Raw(pb::util::MessageToJsonString(message, &json).ok() ? json : "?");  // Which is no JSON.
    return;
  }
  out.BeginObject();
  for (int i = 0; i < type.field_count(); ++i) {
    const Field* field = type.field(i);
    const bool is_set =
        field->is_repeated() ? of.FieldSize(message, field) > 0 : of.HasField(message, field);
    if (is_set || (with_zeros && !field->has_presence() && !field->is_repeated()))
      WriteField(message, field, with_zeros && field->name() != "set", out.Key(field->name()));
    else if (is_row)
      out.Key(field->name()).Null();
  }
  out.EndObject();
}

// A zero byte, which no message starts with, the schema's id, and a list of zigzag varints.
std::string_view WithoutRegistryHeader(std::string_view bytes) {
  if (!bytes.starts_with('\0')) return bytes;
  pb::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()),
                              static_cast<int>(bytes.size()));
  uint32_t count = 0;
  bool is_whole = in.Skip(5) && in.ReadVarint32(&count);
  for (uint32_t i = 0, index = 0; is_whole && i < count / 2; ++i)
    is_whole = in.ReadVarint32(&index);
  return is_whole ? bytes.substr(in.CurrentPosition()) : bytes;
}

class Messages final : public ProtobufMessages {
 public:
  absl::Status Learn(const std::string& descriptor_set, const std::string& name) {
    pb::FileDescriptorSet files;
    if (!files.ParseFromString(descriptor_set))
      return BadArgument("it is not what `protoc --descriptor_set_out` writes");
    for (const pb::FileDescriptorProto& file : files.file()) database_.Add(file);
    const pb::Descriptor* type = pool_.FindMessageTypeByName(name);
    if (type == nullptr)
      return BadArgument(
          "it has no message {}; give the name with its package, and make the file with "
          "--include_imports",
          Quoted(name));
    message_.reset(factory_.GetPrototype(type)->New());
    return absl::OkStatus();
  }

  absl::StatusOr<std::string_view> ToJson(std::string_view bytes) override {
    bytes = WithoutRegistryHeader(bytes);
    if (!message_->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
      return Error(Fault::kBadDocument, "it is not a {} in Protobuf", message_->GetTypeName());
    json_.clear();
    JsonWriter out(json_);
    WriteMessage(*message_, true, false, out);
    return std::string_view(json_);
  }

 private:
  pb::SimpleDescriptorDatabase database_;
  pb::DescriptorPool pool_{&database_};
  pb::DynamicMessageFactory factory_;
  std::unique_ptr<pb::Message> message_;
  std::string json_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ProtobufMessages>> ProtobufMessages::For(
    const std::string& descriptor_set, const std::string& type) {
  auto messages = std::make_unique<Messages>();
  RETURN_IF_ERROR(messages->Learn(descriptor_set, type));
  return messages;
}

}  // namespace ordex

#pragma once

#include "project/yaml.h"

namespace daybook::design {

/// A config that the form shows and completion offers.
struct SettingField {
    enum class Kind { Text, Choice, Column, Var, Number, Flag, List };
    enum class Group { Build, Batches, Partitions, Daybook };

    /// A dot leads into a map: `partition_by.field`.
    std::string_view key;
    Group group = Group::Build;
    Kind kind = Kind::Text;
    std::string_view fallback; ///< What holds where it is not set.
    std::string_view help;
    std::vector<std::string_view> choices;

    /// The last part of its key.
    std::string_view name() const { return key.substr(key.rfind('.') + 1); }
};

std::span<const SettingField> settingFields();
/// By its key or its name.
const SettingField* findSettingField(std::string_view name);

/// A setting that a message tells the user to set.
struct SuggestedSetting {
    const SettingField* field = nullptr;
    std::string_view value; ///< Empty unless the message quotes just one of the field's choices.
};

/// These read the message's words, which are all that history keeps of it.
std::vector<SuggestedSetting> suggestedSettings(std::string_view message);
bool suggestsRebuild(std::string_view message);

/// The value as a form shows it. A list has commas between its items.
std::string formText(const Yaml& value);
/// What a form's text stands for. Null for no text.
Result<Yaml> parseFormText(const SettingField& field, std::string_view text);

} // namespace daybook::design

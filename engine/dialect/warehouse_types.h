#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace daybook {

/// A key of a profile's output, for a form to ask for.
struct ProfileKey {
    enum class Kind { Text, Number, Secret, File };

    std::string_view name;
    std::string_view label;
    Kind kind = Kind::Text;
    bool required = false;
    std::string_view fallback; ///< What holds where the key is absent.
    std::vector<std::string_view> choices;
};

/// A value of a profile's `type` that Daybook can connect to.
struct WarehouseType {
    std::string_view type;
    std::string_view label;
    std::vector<ProfileKey> keys;
    /// Parts of the names under which its ODBC drivers install themselves, best first. Empty if it needs
    /// none.
    std::vector<std::string_view> drivers;
    std::string_view driverAdvice; ///< How to get a driver.
};

std::span<const WarehouseType> warehouseTypes();
/// Null for a type that Daybook only compiles for.
const WarehouseType* findWarehouseType(std::string_view type);

/// Whether a profile key's value must never be shown.
bool isSecretKey(std::string_view key);

} // namespace daybook

#pragma once

#include "support/must.h"

#include <QTemporaryDir>

#include <filesystem>

namespace daybook::test {

/// A temporary folder, removed with the object.
class Scratch {
public:
    std::filesystem::path path(std::string_view relative = {}) const;
    void write(std::string_view relative, std::string_view bytes) const;
    std::string read(std::string_view relative) const;

private:
    QTemporaryDir m_folder;
};

} // namespace daybook::test

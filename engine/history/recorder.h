#pragma once

#include "history/records.h"

#include <filesystem>

namespace daybook {

/// Writes one run into history, with secrets masked. The run is alive for as long as this object is: if it
/// goes before RunFinished, the run reads as interrupted.
class Recorder {
public:
    /// Makes the file if need be.
    static Result<std::unique_ptr<Recorder>> start(const std::filesystem::path& path, const RunInfo& info);
    virtual ~Recorder() = default;

    virtual RunId id() const = 0;
    /// From any thread, one call at a time. After a failure, later events may still be recorded.
    virtual Result<> record(const RunEvent& event) = 0;
};

} // namespace daybook

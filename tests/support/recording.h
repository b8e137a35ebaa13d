#pragma once

#include "connection/connection.h"

#include <mutex>

namespace daybook::test {

/// Stands in for a warehouse that cannot be run here. It keeps what it is sent, and answers as it was told
/// to.
class Recording {
public:
    /// A statement that holds the text gets these rows, each its values with `|` between them. A later answer
    /// beats an earlier one, and a statement with none succeeds with no rows.
    void answer(std::string text, const std::vector<std::string>& rows);
    void refuse(std::string text, std::string message);
    /// What every dry run says. Without it, the warehouse has none.
    std::optional<QueryEstimate> dryRun;

    /// Its sessions must not outlive the recording.
    Connector connector();

    /// What every session has sent. A copy job is `copy SOURCE$PARTITION to DESTINATION`.
    std::vector<std::string> statements() const;
    void clear();

private:
    class Session;
    SqlResult record(std::string statement);

    mutable std::mutex m_mutex;
    std::vector<std::pair<std::string, SqlResult>> m_answers;
    std::vector<std::string> m_statements;
};

} // namespace daybook::test

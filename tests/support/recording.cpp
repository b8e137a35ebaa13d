#include "support/recording.h"

#include "base/text.h"

#include <fmt/format.h>

#include <ranges>

namespace daybook::test {

class Recording::Session final : public Connection {
public:
    explicit Session(Recording& recording) : m_recording(recording) {}

    SqlResult execute(std::string_view sql, std::stop_token /*stop*/, std::size_t /*maxRows*/) override {
        return m_recording.record(std::string(sql));
    }

    SqlResult copyPartitions(const std::vector<PartitionCopy>& copies, std::string_view /*key*/,
                             std::stop_token /*stop*/) override {
        for (const PartitionCopy& copy : copies)
            TRY(m_recording.record(
                fmt::format("copy {}${} to {}", copy.source, copy.partition, copy.destination)));
        return {};
    }

    Result<std::optional<QueryEstimate>> estimate(std::string_view /*sql*/,
                                                  std::stop_token /*stop*/) override {
        return m_recording.dryRun;
    }

private:
    Recording& m_recording;
};

void Recording::answer(std::string text, const std::vector<std::string>& rows) {
    QueryResult result;
    for (const std::string& line : rows) {
        Row& row = result.rows.emplace_back();
        for (const std::string_view value : split(line, "|"))
            row.push_back(value == "NULL" ? std::nullopt : std::optional<std::string>(value));
        result.columns.resize(row.size());
    }
    m_answers.emplace_back(std::move(text), std::move(result));
}

void Recording::refuse(std::string text, std::string message) {
    m_answers.emplace_back(std::move(text), tl::unexpected(SqlError{.message = std::move(message)}));
}

Connector Recording::connector() {
    return [this](Access, std::stop_token) { return std::make_unique<Session>(*this); };
}

std::vector<std::string> Recording::statements() const {
    const std::lock_guard lock(m_mutex);
    return m_statements;
}

void Recording::clear() {
    const std::lock_guard lock(m_mutex);
    m_statements.clear();
}

SqlResult Recording::record(std::string statement) {
    const std::lock_guard lock(m_mutex);
    m_statements.push_back(std::move(statement));
    for (const auto& [text, result] : m_answers | std::views::reverse)
        if (m_statements.back().find(text) != std::string::npos)
            return result;
    return {};
}

} // namespace daybook::test

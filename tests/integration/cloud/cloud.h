#pragma once

#include "support/recording.h"
#include "support/scratch.h"
#include "workspace/runs.h"

#include <gmock/gmock.h>

namespace daybook::test {

/// A project of one model, run by the real planner and runner on a recording.
class Cloud : public testing::Test {
protected:
    /// `output` is the profile's one target, as a YAML mapping. The source `raw.events` is in the database
    /// `lake`.
    Cloud(std::string_view output, std::string name);

    void model(std::string_view configs,
               std::string_view select = "select * from {{ source('raw', 'events') }}");
    Plan plan(const RunRequest& request = {});
    /// The statements that the run's steps sent, each on one line, with the run's own token as RUN.
    std::string run(const RunRequest& request = {}, Outcome expected = Outcome::Succeeded);

    Recording warehouse;
    Scratch folder;
    std::string messages; ///< Of the last run.

private:
    Workspace open(const RunRequest& request);

    std::string m_name;
};

} // namespace daybook::test

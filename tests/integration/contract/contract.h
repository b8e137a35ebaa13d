#pragma once

#include "support/project.h"

#include <gmock/gmock.h>

namespace daybook::test {

/// A project over the source `events`, which has two rows a day, at 00:00 and 12:00, from 1 to 5 April 2024.
class Contract : public testing::Test {
protected:
    explicit Contract(Engine engine);

    /// The messages of the jobs, which must have ended as given.
    std::string run(const RunRequest& request = {}, Outcome expected = Outcome::Succeeded);
    /// Each row of the table as `id:amount`, in order.
    std::string content(std::string_view table = "sales") const;

    TestWarehouse warehouse;
    TestProject project{warehouse};
    RunSummary summary;
    std::vector<std::string> sent; ///< The statements of the last run.
};

} // namespace daybook::test

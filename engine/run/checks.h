#pragma once

#include "plan/events.h"

namespace daybook {

/// Why a step must not land.
struct Objection {
    Outcome outcome = Outcome::Failed; ///< Or Held, or Warned for a data test.
    std::string message;
    /// The step's batches in smaller sets, to try instead. Empty if the objection stands for them all.
    std::vector<BatchSet> parts;
    /// The batches that are held, each with its reason.
    std::map<Batch, std::string> held;
};

/// Sends those of a step's follow-ups that have this reading, and gives their results.
using FollowUp = std::function<tl::expected<std::vector<QueryResult>, SqlError>(Reading)>;
using Verdict = tl::expected<std::optional<Objection>, SqlError>;

/// Adds what a statement read to the findings, and objects at once to what no later reading can excuse.
Verdict inspect(const Job& job, const Step& step, const Statement& statement, const QueryResult& result,
                Findings& findings, const FollowUp& followUp);

/// Whether the deletions that the step is about to make need consent.
Verdict judgeDeletions(const Job& job, const Step& step, const Findings& findings, const FollowUp& followUp);

std::vector<BatchSet> singles(const BatchSet& batches);
std::vector<BatchSet> halves(const BatchSet& batches);

} // namespace daybook
